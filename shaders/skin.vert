// Three vertices to a triangle, with no attributes: the buffers match SkinDrawing's structs.
struct Point {
    vec4 position;
    vec4 normal;
    vec4 strain;
};
struct Face {
    ivec4 points;
    vec4 colour;  // alpha is 1 on skin, and 0 on eyes, teeth and the like
    vec4 uvs[3];
    vec4 fromPoint[3];
    vec4 uvPerMetre;
};
layout(std430, binding = 0) readonly buffer Points { Point points[]; };
layout(std430, binding = 1) readonly buffer Faces { Face faces[]; };
uniform float tilesPerUv;

out vec3 position;
out vec3 normal;
out vec3 strain;  // in the triangle's chart
out vec2 tile;    // S runs along +U and T along -V
flat out vec4 colour;
flat out vec4 tilesPerMetre;  // of the rest shape, from the chart's frame
flat out vec3 alongS;         // the posed surface's change with S and T
flat out vec3 alongT;

void main() {
    int f = gl_VertexID / 3;
    int corner = gl_VertexID % 3;
    ivec4 ids = faces[f].points;
    Point point = points[ids[corner]];
    position = point.position.xyz;
    normal = point.normal.xyz;
    gl_Position = viewProjection * vec4(position, 1.0);

    mat2 change = mat2(faces[f].fromPoint[corner]);
    mat2 tensor = change * mat2(point.strain.xzzy) * transpose(change);
    strain = vec3(tensor[0][0], tensor[1][1], tensor[0][1]);

    vec2 scale = vec2(tilesPerUv, -tilesPerUv);
    vec2 firstUv = faces[f].uvs[0].xy;
    tile = fract(firstUv * scale) + (faces[f].uvs[corner].xy - firstUv) * scale;
    colour = faces[f].colour;
    tilesPerMetre = faces[f].uvPerMetre * scale.xyxy;
    vec3 first = points[ids.x].position.xyz;
    mat2x3 edges = mat2x3(points[ids.y].position.xyz - first, points[ids.z].position.xyz - first);
    mat2 tileEdges = mat2((faces[f].uvs[1].xy - firstUv) * scale, (faces[f].uvs[2].xy - firstUv) * scale);
    mat2x3 tangents = tilesPerMetre != vec4(0.0) ? edges * inverse(tileEdges) : edges;
    alongS = tangents[0];
    alongT = tangents[1];
}

// Three vertices to a triangle, read from buffers that match SkinDrawing's structs. With WRINKLES each also has a WrinkleSample.
struct Point {
    vec4 position;
    vec4 normal;
};
struct Face {
    ivec4 points;  // the last has a bit for each corner whose far edge only cuts a polygon
    vec4 colour;   // alpha is 1 on skin, and 0 on eyes, teeth and the like
    vec2 uvs[3];
    float metresPerUv;  // of its island; 0 if it has no microstructure
    float unused;
    vec4 uvPerMetre;
    ivec4 reliefTexels;  // by corner: x in the low 16 bits, and y above
};
layout(std430, binding = 0) readonly buffer Points { Point points[]; };
layout(std430, binding = 1) readonly buffer Faces { Face faces[]; };
layout(std430, binding = 4) readonly buffer Strains { float strains[]; };
layout(std430, binding = 5) readonly buffer Paint { vec4 pointPaints[]; };
uniform vec2 tilesPerSkinMetre;  // 0 if the height map lies on the UVs

out vec3 position;
out vec3 normal;
out vec3 strain;  // in the triangle's chart
out vec2 image;   // from the top left of a UV tile
centroid out vec2 reliefTexel;
flat out vec4 colour;
flat out vec2 tilesPerUv;  // 0 where there is no microstructure
flat out vec4 imagePerMetre;  // of the rest shape, from the chart's frame
flat out vec3 alongS;         // the posed surface's change with `image`
flat out vec3 alongT;
out vec2 painted;  // the wrinkle map, and the reserve
#ifdef WRINKLES
layout(location = 0) in vec4 wrinkle[9];  // the second ends in the face's number
out vec3 restPlace;
out vec3 cornerWeights;
out vec4 cornerPhases[2];
out vec2 growths;
out vec4 waveVectors[2];
out vec4 waveFolds[2];
#endif
#ifdef OVERLAY
out vec4 paint;
out vec3 edges;  // 0 on each edge of a polygon
#endif

void main() {
    const vec2 FLIP = vec2(1.0, -1.0);
#ifdef WRINKLES
    int f = int(wrinkle[1].w);
    restPlace = wrinkle[0].xyz;
    cornerWeights = wrinkle[1].xyz;
    growths = wrinkle[2].xy;
    cornerPhases = vec4[](wrinkle[3], wrinkle[6]);
    waveVectors = vec4[](wrinkle[4], wrinkle[7]);
    waveFolds = vec4[](wrinkle[5], wrinkle[8]);
#else
    int f = gl_VertexID / 3;
#endif
    int corner = gl_VertexID % 3;
    ivec4 ids = faces[f].points;
    Point point = points[ids[corner]];
    position = point.position.xyz;
    normal = point.normal.xyz;
    gl_Position = viewProjection * vec4(position, 1.0);
    painted = vec2(point.position.w, point.normal.w);
    int entry = 9 * f + 3 * corner;
    strain = vec3(strains[entry], strains[entry + 1], strains[entry + 2]);

    image = faces[f].uvs[corner] * FLIP;
    int texel = faces[f].reliefTexels[corner];
    reliefTexel = vec2(texel & 0xffff, texel >> 16) + 0.5;
    colour = faces[f].colour;
    tilesPerUv = tilesPerSkinMetre.x > 0.0 ? tilesPerSkinMetre * faces[f].metresPerUv : vec2(sign(faces[f].metresPerUv));
    imagePerMetre = faces[f].uvPerMetre * FLIP.xyxy;
    vec3 first = points[ids.x].position.xyz;
    mat2x3 sides = mat2x3(points[ids.y].position.xyz - first, points[ids.z].position.xyz - first);
    mat2 uvSides = mat2((faces[f].uvs[1] - faces[f].uvs[0]) * FLIP, (faces[f].uvs[2] - faces[f].uvs[0]) * FLIP);
    // A face with no area in UV space is charted by its own sides.
    mat2x3 tangents = abs(determinant(uvSides)) > 1e-14 ? sides * inverse(uvSides) : mat2x3(sides[0], -sides[1]);
    alongS = tangents[0];
    alongT = tangents[1];
#ifdef OVERLAY
    paint = pointPaints[min(ids[corner], pointPaints.length() - 1)];
    edges = vec3(equal(ivec3(corner), ivec3(0, 1, 2))) + 100.0 * vec3(ivec3(ids.w) >> ivec3(0, 1, 2) & 1);
#endif
}

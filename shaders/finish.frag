// Darkens the figure's crevices from its depth, and lays it over the backdrop and the floor. A DRAFT has those
// two alone, and SKY the first.
in vec2 screen;
out vec4 result;

layout(binding = 2) uniform sampler2D figureColour;  // premultiplied
layout(binding = 3) uniform sampler2D figureDepth;
uniform vec3 rayCorner;  // the view ray at screen (0, 0), and its change across and up
uniform vec3 rayAcross;
uniform vec3 rayUp;
uniform vec2 depthRange;   // near and far [m]
uniform vec4 floorPlane;   // the origin's place in the grid (x and z), the floor's height, and the radius of its pool of light
uniform float occlusionRadius;  // [m]

float distanceAt(vec2 at) { return viewDistance(textureLod(figureDepth, at, 0.0).x, depthRange); }

// Samples in opposite pairs, so that a slope alone casts nothing; at the picture's edge a pair draws in together. A
// crease is hollow on the whole, and a pit such as the mouth has a wall on both sides.
// There are 8 `pairs`, or none off the figure: llvmpipe runs both sides of a branch, but does cut a loop short.
float occlusion(int pairs) {
    float here = distanceAt(screen);
    vec2 reach = occlusionRadius / (here * vec2(length(rayAcross), length(rayUp)));
    vec2 room = min(screen, 1.0 - screen);
    vec2 odd = mod(floor(gl_FragCoord.xy), 2.0);
    float turn = 0.25 * (odd.x + 2.0 * odd.y);
    float creases = 0.0;
    float pits = 0.0;
    vec2 spoke = vec2(cos(PI * turn), sin(PI * turn));
    for (int i = 0; i < pairs; ++i) {
        float share = (float(i) + 1.0 - 0.8 * turn) / 8.0;
        spoke = mat2(-0.7374, 0.6755, -0.6755, -0.7374) * spoke;
        vec2 offset = clamp(share * reach * spoke, -room, room);
        vec2 rises = (here - vec2(distanceAt(screen + offset), distanceAt(screen - offset))) / (share * occlusionRadius);
        float farthest = share * max(abs(rises.x), abs(rises.y));
        creases += clamp(rises.x + rises.y - 0.35 - 0.3 * abs(rises.x - rises.y), 0.0, 1.5) * (1.0 - smoothstep(0.8, 2.6, farthest));
        pits += smoothstep(0.3, 2.0, min(rises.x, rises.y)) * (1.0 - smoothstep(3.0, 5.0, farthest));
    }
    // Four pixels look four ways, and share what they find.
    vec2 found = vec2(creases, pits);
    found += dFdx(found) * (0.5 - odd.x);
    found += dFdy(found) * (0.5 - odd.y);
    return clamp(found.x / 8.0, 0.0, 0.8) + 3.0 * smoothstep(1.0, 7.0, found.y);
}

vec3 background() {
    vec3 ray = rayCorner + screen.x * rayAcross + screen.y * rayUp;
    vec3 onFloor = eye + ray * (floorPlane.z - eye.y) / min(ray.y, -1e-4);
    vec2 cells = (onFloor.xz + floorPlane.xy) / 0.5;
    vec2 pixel = fwidth(cells);
    vec3 colour = backdrop(screen.y);
    float pool = exp(-dot(onFloor.xz, onFloor.xz) / square(floorPlane.w + 1e-9));
    if (ray.y >= 0.0 || eye.y < floorPlane.z || pool < 0.01) return colour;
    vec2 lines = (1.0 - smoothstep(0.2, 1.1, abs(fract(cells + 0.5) - 0.5) / pixel)) * (1.0 - smoothstep(0.05, 0.25, pixel));
    vec3 lit = vec3(0.335, 0.340, 0.355) + 0.045 * max(lines.x, lines.y);
    return mix(colour, lit * mix(0.56, 1.0, keyVisibility(onFloor, vec3(0.0, 1.0, 0.0), 3.5)), pool);
}

void main() {
#if defined(SKY)
    result = vec4(backdrop(screen.y), 1.0);
#elif defined(DRAFT)
    result = vec4(background(), 1.0);
#else
    vec4 figure = texture(figureColour, screen);
    figure.rgb *= pow(vec3(0.58, 0.50, 0.48), vec3(occlusion(occlusionRadius > 0.0 && figure.a + fwidth(figure.a) > 0.0 ? 8 : 0)));
    result = vec4(figure.rgb + (1.0 - figure.a) * background(), 1.0);
#endif
}

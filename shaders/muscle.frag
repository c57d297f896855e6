in vec3 position;
in vec3 normal;
in vec2 fibre;
flat in vec4 state;  // activation, selection, a number that tells neighbours apart, and length over rest length
out vec4 result;

uniform int colouring;  // MuscleColour
uniform vec3 activationColours[3];

// Streaks along the fibres, from -1 to 1, fading where a pixel spans one.
float streaks(float across) {
    float cell = floor(across);
    uvec2 hash = uvec2(int(cell) + ivec2(0, 1)) * 0x9E3779B1u;  // in whole numbers, which every driver works out alike
    hash = (hash ^ hash >> 15) * 0x2C1B3C6Du;
    vec2 ends = vec2(hash >> 16) / 32767.5 - 1.0;
    return mix(ends.x, ends.y, smoothstep(0.0, 1.0, across - cell)) * (1.0 - smoothstep(0.4, 1.2, fwidth(across)));
}

// A belly's fibres run in bundles of uneven width, each of which is rounded. Returns the normal of that relief.
vec3 onFascicles(vec3 n, float belly) {
    float across = fibre.x / 0.011 + 0.45 * streaks(fibre.x / 0.017 + 40.0 * state.z);
    vec3 dx = dFdx(position), dy = dFdy(position);
    vec3 way = (cross(dy, n) * dFdx(fibre.x) + cross(n, dx) * dFdy(fibre.x)) * sign(dot(dx, cross(dy, n)));
    float aside = 2.0 * fract(across) - 1.0;
    float slope = aside * (1.0 - pow(abs(aside), 6.0)) * (0.7 + 0.3 * streaks(fibre.x / 0.023));
    float seen = belly * (1.0 - smoothstep(0.08, 0.3, fwidth(across)));
    return normalize(n + 0.2 * seen * slope * way / (length(way) + 1e-30));
}

void main() {
    vec3 n = normalize(gl_FrontFacing ? normal : -normal);
    float grain = 0.6 * streaks(fibre.x / 0.004) + 0.5 * streaks(fibre.x / 0.0013);
#ifdef FASCIA
    float belly = 0.0;
    float opacity = colouring == 0 && state.y == 0.0 ? fibre.y + 0.9 * grain * fibre.y * (1.0 - fibre.y) : 1.0;
#else
    float belly = smoothstep(0.08, 0.62, fibre.y + 0.12 * grain);
    float opacity = 1.0;
#endif
    vec3 lit = position;
    float share = showing(lit, n, opacity);
#ifdef FASCIA
    share = 1.0 - sqrt(max(1.0 - share, 0.0));  // of each of its two faces
#endif
    vec3 flesh = mix(vec3(0.27, 0.036, 0.030), vec3(0.35, 0.060, 0.042), state.z);
    flesh = mix(flesh, vec3(0.56, 0.072, 0.034), state.x) * (1.0 + 0.24 * grain);
    vec3 albedo = mix(vec3(0.50, 0.43, 0.42) * (1.0 + 0.14 * grain), flesh, belly);
    vec3 firing = mix(mix(activationColours[0], activationColours[1], min(2.0 * state.x, 1.0)), activationColours[2], max(2.0 * state.x - 1.0, 0.0));
    if (colouring != 0) albedo = 0.7 * pow(colouring == 1 ? firing : tensionColour(state.w, state.w), vec3(2.2)) * (1.0 + 0.1 * grain);
    float rim = 1.0 - abs(dot(n, normalize(eye - position)));
    albedo = mix(albedo, vec3(0.95, 0.52, 0.08), state.y * (colouring == 0 ? 0.75 : smoothstep(0.25, 0.55, rim)));
    result = vec4(toDisplay(shade(plainSurface(albedo, onFascicles(n, belly), 0.28 + 0.05 * grain, vec3(0.35, 0.15, 0.12)), lit)), share);
}

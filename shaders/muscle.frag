in vec3 position;
in vec3 normal;
in vec2 fibre;
flat in vec3 state;  // activation, selection, and a number that tells neighbours apart
out vec4 result;

// Streaks along the fibres, from -1 to 1, fading where a pixel spans one.
float streaks(float across) {
    float cell = floor(across);
    vec2 ends = fract(sin(vec2(cell, cell + 1.0) * 12.9898) * 43758.5453) * 2.0 - 1.0;
    return mix(ends.x, ends.y, smoothstep(0.0, 1.0, across - cell)) * smoothstep(1.2, 0.4, fwidth(across));
}

void main() {
    vec3 n = normalize(gl_FrontFacing ? normal : -normal);
    float grain = 0.6 * streaks(fibre.x / 0.004) + 0.5 * streaks(fibre.x / 0.0013);
    vec3 flesh = mix(vec3(0.27, 0.036, 0.030), vec3(0.35, 0.060, 0.042), state.z);
    flesh = mix(flesh, vec3(0.70, 0.085, 0.030), state.x) * (1.0 + 0.24 * grain);
    vec3 albedo = mix(vec3(0.62, 0.54, 0.48) * (1.0 + 0.06 * grain), flesh, smoothstep(0.08, 0.62, fibre.y + 0.12 * grain));
    albedo = mix(albedo, vec3(0.95, 0.52, 0.08), 0.75 * state.y);
    Surface surface = Surface(albedo, n, n, normalize(cross(n, vec3(0.31, 0.53, 0.79))), vec2(0.26 + 0.05 * grain), 0.03, vec3(0.35, 0.15, 0.12));
    result = vec4(toDisplay(shade(surface, position)), 1.0);
}

in vec3 position;
in vec3 normal;
out vec4 result;

void main() {
    vec3 n = normalize(gl_FrontFacing ? normal : -normal);
    Surface surface = Surface(vec3(0.60, 0.53, 0.40), n, n, normalize(cross(n, vec3(0.31, 0.53, 0.79))), vec2(0.4), 0.03, vec3(0.25, 0.2, 0.15));
    result = vec4(toDisplay(shade(surface, position)), 1.0);
}

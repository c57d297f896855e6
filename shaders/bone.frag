in vec3 position;
in vec3 normal;
out vec4 result;

void main() {
    vec3 n = normalize(gl_FrontFacing ? normal : -normal);
    vec3 lit = position;
    float share = showing(lit, n, 1.0);
    Surface surface = plainSurface(vec3(0.60, 0.53, 0.40), n, 0.32, vec3(0.25, 0.2, 0.15));
    result = vec4(toDisplay(shade(surface, lit)), share);
}

in vec3 position;
in vec3 tangent;
out vec4 result;

// A strand is lit as the side of its cylinder that faces the eye.
void main() {
    vec3 n = normalize(cross(cross(tangent, eye - position), tangent) + 1e-20);
    result = vec4(toDisplay(shade(plainSurface(vec3(0.09, 0.05, 0.025), n, 0.55, vec3(0.03)), position)), 1.0);
}

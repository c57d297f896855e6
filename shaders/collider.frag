in vec3 position;
out vec4 result;

void main() {
    vec3 n = normalize(cross(dFdx(position), dFdy(position)));
    result = vec4(toDisplay(shade(plainSurface(vec3(0.16, 0.19, 0.23), n, 0.6, vec3(0.05)), position)), 1.0);
}

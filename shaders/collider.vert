layout(location = 0) in vec3 pointPosition;

out vec3 position;

void main() {
    position = pointPosition;
    gl_Position = viewProjection * vec4(position, 1.0);
}

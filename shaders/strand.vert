layout(location = 0) in vec3 pointPosition;
layout(location = 1) in vec3 pointTangent;

out vec3 position;
out vec3 tangent;

void main() {
    position = pointPosition;
    tangent = pointTangent;
    gl_Position = viewProjection * vec4(position, 1.0);
}

layout(location = 0) in vec3 pointPosition;
layout(location = 1) in vec3 pointNormal;
layout(location = 2) in vec3 fibreAndMuscle;
layout(std430, binding = 2) readonly buffer States { vec2 states[]; };  // activation, and 1 if selected

out vec3 position;
out vec3 normal;
out vec2 fibre;  // metres across the fibres, and the belly from 0 to 1
flat out vec3 state;

void main() {
    position = pointPosition;
    normal = pointNormal;
    fibre = fibreAndMuscle.xy;
    state = vec3(states[int(fibreAndMuscle.z)], fract(0.618034 * fibreAndMuscle.z));
    gl_Position = viewProjection * vec4(position, 1.0);
}

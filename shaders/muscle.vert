layout(location = 0) in vec3 pointPosition;
layout(location = 1) in vec3 pointNormal;
layout(location = 2) in vec3 fibreAndMuscle;
layout(std430, binding = 2) readonly buffer States { vec4 states[]; };  // activation, 1 if selected, 1 if hidden, and the length's ratio

out vec3 position;
out vec3 normal;
out vec2 fibre;  // metres across the fibres, and the belly from 0 to 1, or the opacity of a FASCIA
flat out vec4 state;

void main() {
    position = pointPosition;
    normal = pointNormal;
    fibre = fibreAndMuscle.xy;
    state = states[int(fibreAndMuscle.z)];
    gl_Position = state.z > 0.0 ? vec4(2.0, 2.0, 2.0, 1.0) : viewProjection * vec4(position, 1.0);
    state.z = fract(0.618034 * fibreAndMuscle.z);
}

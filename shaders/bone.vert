layout(location = 0) in vec3 pointPosition;
layout(location = 1) in vec3 pointNormal;
layout(location = 2) in vec3 bone;
layout(std430, binding = 3) readonly buffer Placements { mat4 placements[]; };

out vec3 position;
out vec3 normal;

void main() {
    mat4 placement = placements[int(bone.z)];
    position = (placement * vec4(pointPosition, 1.0)).xyz;
    mat3 axes = mat3(placement);  // which a clip may have scaled, so normals take their cofactors
    normal = mat3(cross(axes[1], axes[2]), cross(axes[2], axes[0]), cross(axes[0], axes[1])) * pointNormal;
    gl_Position = viewProjection * vec4(position, 1.0);
}

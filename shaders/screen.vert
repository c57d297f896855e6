// One triangle that covers the viewport, at the far plane. A draft's floor is clipped to where it may be lit.
uniform vec3 rayCorner, rayAcross, rayUp;  // as finish.frag has them
uniform vec4 floorPlane;
out vec2 screen;

void main() {
    screen = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0;
    gl_Position = vec4(screen * 2.0 - 1.0, 1.0, 1.0);
#if defined(DRAFT) && !defined(SKY)
    float fall = -(rayCorner + screen.x * rayAcross + screen.y * rayUp).y;
    gl_ClipDistance[0] = fall * (length(eye) + abs(floorPlane.z) + 2.2 * floorPlane.w) - (eye.y - floorPlane.z);
#endif
}

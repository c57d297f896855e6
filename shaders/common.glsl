// Put before every shader. Positions are in metres from the frame's origin.
const float PI = 3.14159265;

uniform mat4 viewProjection;
uniform mat4 toShadow;
uniform vec3 eye;

float square(float x) { return x * x; }

// Along the view's axis [m], from a value of the depth buffer and the near and far planes.
float viewDistance(float depth, vec2 range) { return range.x * range.y / mix(range.y, range.x, depth); }
float bufferDepth(float away, vec2 range) { return range.y * (away - range.x) / (away * (range.y - range.x)); }

vec3 backdrop(float height) { return mix(vec3(0.205, 0.215, 0.235), vec3(0.095, 0.100, 0.115), smoothstep(0.15, 1.0, height)); }

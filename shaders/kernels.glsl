// The kernels of the dynamic microstructure; solvers/detail/micro_filter.hpp gives the model.
uniform vec2 alphaKnots[32];
uniform vec2 sigmaKnots[32];
uniform int alphaKnotCount;
uniform int sigmaKnotCount;

struct Stretch {
    float major;
    float minor;
    vec2 axis;
};

Stretch principalStretch(vec3 strain) {
    float mean = 1.0 + 0.5 * (strain.x + strain.y);
    vec2 deviation = vec2(0.5 * (strain.x - strain.y), strain.z);
    float radius = length(deviation);
    vec2 axis = deviation.x >= 0.0 ? vec2(radius + deviation.x, deviation.y) : vec2(deviation.y, radius - deviation.x);
    return Stretch(mean + radius, mean - radius, radius > 1e-12 ? normalize(axis) : vec2(1.0, 0.0));
}

vec2 quarterTurn(vec2 v) { return vec2(-v.y, v.x); }

float alongCurve(float before, vec2 from, vec2 to, float ratio) {
    return ratio < from.x ? before : ratio >= to.x ? to.y : mix(from.y, to.y, (ratio - from.x) / (to.x - from.x));
}

// Alpha, and sigma [m].
vec2 microKernel(float ratio) {
    vec2 kernel = vec2(alphaKnots[0].y, sigmaKnots[0].y);
    for (int k = 1; k < alphaKnotCount; ++k) kernel.x = alongCurve(kernel.x, alphaKnots[k - 1], alphaKnots[k], ratio);
    for (int k = 1; k < sigmaKnotCount; ++k) kernel.y = alongCurve(kernel.y, sigmaKnots[k - 1], sigmaKnots[k], ratio);
    return kernel;
}

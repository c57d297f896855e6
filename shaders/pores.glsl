// The height map, filtered as kernels.glsl says. It holds height, and its slopes along columns and rows; the filter is
// linear, so it acts on all three.
layout(binding = 1) uniform sampler2D poreMap;
uniform int shuffles;  // as solvers/detail/tiled_map.hpp describes

// One pass: `count` taps on each side of the centre.
struct Taps {
    int count;
    vec2 stride;  // [tiles]
    float fall;   // the Gaussian's exponent at the first tap
    float gain;   // alpha over the Gaussian's sum
    float own;    // 1 - alpha
};

// They cover 2.8 sigma, and are no closer than `detail` [tiles] needs.
Taps tapsFor(float ratio, vec2 tilesPerMetre, float detail, float share) {
    vec2 kernel = microKernel(ratio) * vec2(share, 1.0);
    vec2 sigma = tilesPerMetre * kernel.y;
    int count = abs(kernel.x) < 0.01 ? 0 : clamp(int(2.8 * length(sigma) / detail + 0.5), 1, 4);
    float spacing = 2.8 / (float(count) + 0.5);
    float fall = -0.5 * square(spacing);
    float total = 1.0;
    for (int i = 1; i <= count; ++i) total += 2.0 * exp(fall * float(i * i));
    return Taps(count, sigma * spacing, fall, kernel.x / total, 1.0 - kernel.x);
}

float tapWeight(Taps taps, int i) { return taps.gain * exp(taps.fall * float(i * i)) + (i == 0 ? taps.own : 0.0); }

// The inner loop is the first pass; the outer loop filters its results.
vec3 filterPores(vec2 at, float level, Taps first, Taps second) {
    vec3 sum = vec3(0.0);
    for (int j = -second.count; j <= second.count; ++j) {
        vec3 firstPass = vec3(0.0);
        for (int i = -first.count; i <= first.count; ++i)
            firstPass += tapWeight(first, i) * textureLod(poreMap, at + float(i) * first.stride + float(j) * second.stride, level).xyz;
        sum += tapWeight(second, j) * firstPass;
    }
    return sum;
}

vec2 patchShift(ivec2 place) {
    uint hash = uint(place.x) * 0x9E3779B1u + uint(place.y) * 0x85EBCA77u;
    hash = (hash ^ hash >> 15) * 0x2C1B3C6Du;
    hash = (hash ^ hash >> 12) * 0x297A2D39u;
    return vec2(uvec2(hash >> 16, hash >> 24) % 64u) / 64.0;
}

vec3 poresAt(vec2 at, float level, Taps first, Taps second) {
    vec2 patches = 2.0 * at + 0.2 * sin(9.1 * at.yx);
    vec2 next = smoothstep(0.86, 1.0, fract(patches)) * float(shuffles);
    ivec2 layers = 1 + ivec2(greaterThan(next, vec2(0.0)));
    vec3 sum = vec3(0.0);
    for (int layer = 0; layer < layers.x * layers.y; ++layer) {
        ivec2 offset = ivec2(layer & (layers.x - 1), layer >> (layers.x - 1));
        vec2 shares = mix(1.0 - next, next, vec2(offset));
        vec2 shift = patchShift(ivec2(floor(patches)) + offset) * float(shuffles);
        sum += sqrt(shares.x * shares.y) * filterPores(fract(at) + shift, level, first, second);
    }
    return sum;
}

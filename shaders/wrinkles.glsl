// Wrinkles, as solvers/detail/wrinkle_shape.hpp describes them.
struct Wrinkles {
    vec3 slope;    // on the deformed skin
    vec3 blurred;  // what is left of it in light that has scattered under the skin
    float hollow;  // about the share of the sky that the walls hide
};

#ifdef WRINKLES
in vec3 restPlace;
in vec3 cornerWeights;
in vec2 growths;
in vec4 cornerPhases[2];
in vec4 waveVectors[2];
in vec4 waveFolds[2];

const float FURROW_POWER = 2.4;
const float FURROW_FLOOR = 0.035;
const float FULL_GROWTH = 0.22;
const float OVERHANG = 0.2;
const float BROAD_RATE = 0.39;
const float FINE_WAVELENGTH = 1.7e-3;
const float SCATTER_RADIUS = 0.9e-3;  // of red light in skin [m]

vec3 latticeJitter(ivec3 node) {
    uint hash = uint(node.x) * 0x9E3779B1u + uint(node.y) * 0x85EBCA77u + uint(node.z) * 0xC2B2AE3Du;
    hash = (hash ^ hash >> 15) * 0x2C1B3C6Du;
    return vec3(uvec3(hash >> 22, hash >> 12, hash >> 2) & 1023u) / 511.5 - 1.0;
}

vec2 streaks(vec3 vector, float cell, float swerve) {
    vec3 skewed = (restPlace + dot(restPlace, vec3(1.0 / 3.0))) / cell;
    vec3 node = floor(skewed);
    vec3 rest = skewed - node;
    vec3 ahead = step(rest.yzx, rest);
    vec3 ranks = ahead + 1.0 - ahead.zxy;
    vec3 sum = vec3(0.0);
    for (int k = 0; k < 4; ++k) {
        vec3 corner = step(2.5 - float(k), ranks);
        vec3 away = rest - corner;
        away -= dot(away, vec3(1.0 / 6.0));
        vec3 jitter = latticeJitter(ivec3(node + corner));
        float phase = cell * dot(vector + swerve * cross(vector, jitter.yzx), away + jitter);
        sum += square(max(0.5 - dot(away, away), 0.0)) * vec3(cos(phase), sin(phase), 1.0);
    }
    return sum.xy / sum.z;
}

// The slope at `x` from the floor of a furrow of unit depth, and how far down that is.
vec2 furrow(float x, float halfWidth, float floorRadius) {
    float away = length(vec2(x, floorRadius));
    float within = max(1.0 - (away - floorRadius) / halfWidth, 0.0);
    return pow(within, FURROW_POWER - 1.0) * vec2(FURROW_POWER * x / (away * halfWidth), within);
}

// Nothing is sharper than a pixel can show.
Wrinkles wrinklesHere() {
    mat2x3 perPixel = mat2x3(dFdx(restPlace), dFdy(restPlace));
    Wrinkles sum = Wrinkles(vec3(0.0), vec3(0.0), 0.0);
    for (int f = 0; f < 2; ++f) {
        vec3 vector = waveVectors[f].xyz;
        float lean = waveVectors[f].w;
        float rate = length(vector) + 1e-6;
        float wavelength = 2.0 * PI / rate;
        float pixel = length(vector * perPixel) / rate;
        vec4 fold = waveFolds[f] * (1.0 - smoothstep(0.15, 0.35, pixel / wavelength));
        vec2 blend = vec2(dot(cornerWeights, cos(cornerPhases[f].xyz)), dot(cornerWeights, sin(cornerPhases[f].xyz)));
        float freedom = 1.0 - smoothstep(0.012, 0.028, wavelength);
        vec2 broad = freedom * smoothstep(0.0, 0.009, wavelength) * streaks(BROAD_RATE * vector, 0.032, 0.12);
        float phase = mod(atan(blend.y, blend.x + 1e-12) + 0.6 * broad.y + PI, 2.0 * PI) - PI;
        float luck = dot(broad, vec2(cos(BROAD_RATE * phase), sin(BROAD_RATE * phase)));
        float strength = max(1.1 + 0.4 * luck - 0.03 * (1.0 - luck) / (abs(growths[f]) + 0.02), 0.0);
        float halfWidth = 0.5 * wavelength * mix(0.35, 0.97, clamp(strength * growths[f] / FULL_GROWTH, 0.0, 1.0));
        strength *= smoothstep(0.2, 0.85, length(blend));

        float x = phase / rate;
        float floorRadius = max(FURROW_FLOOR * wavelength, 0.5 * pixel);
        vec2 sharp = strength * furrow(x, halfWidth, floorRadius);
        float soft = strength * furrow(x, halfWidth, floorRadius + SCATTER_RADIUS).x * halfWidth / (halfWidth + SCATTER_RADIUS);
        float swell = rate * (OVERHANG * lean * blend.x - cornerPhases[f].w * blend.y);
        sum.slope += fold.xyz * (sharp.x + swell);
        sum.blurred += fold.xyz * (soft + swell);
        // The walls hide most along the floor, and under the side that hangs over it.
        float up = x / (0.25e-3 + 0.05 * wavelength + 0.3 * pixel);
        sum.hollow += fold.w * sharp.y / halfWidth * (0.3 + 0.3 * lean * clamp(up, -1.0, 1.0) + 1.2 / (1.0 + square(up - 0.4 * lean)));
#ifndef DRAFT
        vec2 fine = streaks(vector * wavelength / FINE_WAVELENGTH, 0.009, 0.25);
        float steepness = 0.09 * freedom / (wavelength * (abs(growths[f]) + 0.06)) * (1.0 - smoothstep(0.2, 0.45, pixel / FINE_WAVELENGTH));
        sum.slope += fold.xyz * steepness * PI * fine.y * (1.0 + fine.x);
        sum.hollow += fold.w * steepness * 2.0 * square(max(fine.x, 0.0));
#endif
    }
    return sum;
}
#else
Wrinkles wrinklesHere() { return Wrinkles(vec3(0.0), vec3(0.0), 0.0); }
#endif

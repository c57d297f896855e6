// Wrinkles, as solvers/detail/wrinkle_shape.hpp describes them.
#ifdef WRINKLES
in vec3 restPlace;
in vec3 cornerWeights;
in vec4 cornerPhases[2];
in vec3 waveVectors[2];
in vec4 waveFolds[2];

const float FURROW_POWER = 2.6;
const float FURROW_FLOOR = 0.07;
const float FURROW_FUNDAMENTAL = 0.42;

vec3 wrinkleNoise(vec3 place) {
    vec3 turned = place * mat3(4.1, 3.7, -2.3, -3.3, 4.9, 2.9, 5.3, -1.1, 3.9);
    return sin(turned + 1.7 * sin(0.61 * turned.yzx));
}

// The slope on the deformed skin, and how hollow it is. A furrow is never sharper than a pixel can show. `broad` is
// the part of that slope which is too wide for light under the skin to blur.
vec4 wrinkleSlope(out vec3 broad) {
    broad = vec3(0.0);
    vec3 wander = 0.55e-3 * wrinkleNoise(restPlace / 0.027) + 0.09e-3 * wrinkleNoise(restPlace / 0.007);
    mat2x3 perPixel = mat2x3(dFdx(restPlace), dFdy(restPlace));
    vec4 sum = vec4(0.0);
    for (int f = 0; f < 2; ++f) {
        vec3 vector = waveVectors[f];
        float rate = length(vector) + 1e-6;
        vec2 blend = vec2(dot(cornerWeights, cos(cornerPhases[f].xyz)), dot(cornerWeights, sin(cornerPhases[f].xyz)));
        float phase = mod(atan(blend.y, blend.x + 1e-12) + dot(vector, wander) + PI, 2.0 * PI) - PI;
        float wavelength = 2.0 * PI / rate;
        vec3 onFloor = restPlace - vector * phase / square(rate);
        float noise = mix(wrinkleNoise(onFloor / 0.017).x, wrinkleNoise(onFloor / 0.046).y, smoothstep(4e-3, 10e-3, wavelength));
        float footprint = length(vector * perPixel) / PI;
        float own = (1.0 + 0.55 * noise * (1.0 - smoothstep(0.012, 0.03, wavelength))) * smoothstep(0.2, 0.85, length(blend));
        float away = length(vec2(phase / PI, max(FURROW_FLOOR, 0.5 * footprint)));
        float within = max(1.0 - away, 0.0) / (1.0 - FURROW_FLOOR);
        float steepness = own * pow(within, FURROW_POWER - 1.0);
        float rise = steepness * FURROW_POWER * phase / (PI * PI * away * (1.0 - FURROW_FLOOR)) - cornerPhases[f].w * FURROW_FUNDAMENTAL * blend.y;
        // Light finds its way into a wide fold, which is dark only along its floor.
        float hollow = 0.5 * steepness * within * exp(-max(wavelength - 0.01, 0.0) * away / 2.5e-3);
        vec4 part = waveFolds[f] * vec4(vec3(rise), hollow) * rate * (1.0 - smoothstep(0.3, 0.7, footprint));
        sum += part;
        broad += part.xyz * smoothstep(0.0, 0.025, wavelength);
    }
    return sum;
}
#else
vec4 wrinkleSlope(out vec3 broad) {
    broad = vec3(0.0);
    return vec4(0.0);
}
#endif

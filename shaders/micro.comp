// One pass of the microstructure filter, with the taps of solvers/detail/micro_filter.cpp.
layout(local_size_x = 8, local_size_y = 8) in;

struct Cell {
    vec4 strainAndStrength;
    vec4 texelsPerMetre;
};
layout(std430, binding = 0) readonly buffer Cells { Cell cells[]; };
layout(std430, binding = 1) readonly buffer Source { float source[]; };
layout(std430, binding = 2) writeonly buffer Result { float result[]; };
uniform int pass;
uniform int inset;  // of the texels that this pass writes, from the buffers' edges
uniform int stride;
uniform int cellStride;
uniform int cellSize;
uniform int cellShift;  // texels, from the cells' corner to the buffers'
uniform int mostSteps;

float firstTapWeight(float sigma) {
    float variance = sigma * sigma;
    float sampled = exp(-0.5 / variance);
    return sigma >= 0.7 ? sampled : mix(variance / (2.0 - 2.0 * variance), sampled, smoothstep(0.45, 0.7, sigma));
}

float bend(int at, int offset) { return source[at + offset] + source[at - offset] - 2.0 * source[at]; }

void main() {
    ivec2 texel = ivec2(gl_GlobalInvocationID.xy) + inset;
    ivec2 place = (texel + cellShift) / cellSize;
    Cell cell = cells[place.y * cellStride + place.x];
    Stretch stretch = principalStretch(cell.strainAndStrength.xyz * cell.strainAndStrength.w);
    vec2 kernel = microKernel(pass == 0 ? stretch.major : stretch.minor);
    vec2 sigma = mat2(cell.texelsPerMetre) * (pass == 0 ? stretch.axis : quarterTurn(stretch.axis)) * kernel.y;
    ivec2 strides = ivec2(1, stride);
    if (abs(sigma.x) < abs(sigma.y)) {
        sigma = sigma.yx;
        strides = strides.yx;
    }
    int at = texel.y * stride + texel.x;
    int steps = abs(kernel.x) > 1e-3 && abs(sigma.x) > 1e-3 ? int(clamp(3.0 * abs(sigma.x) + 0.5, 1.0, float(mostSteps))) : 0;
    float first = firstTapWeight(abs(sigma.x));
    float weight = 1.0;
    float fall = first;
    float total = 1.0;
    float sum = 0.0;
    for (int i = 1; i <= steps; ++i) {
        weight *= fall;
        fall *= first * first;
        total += 2.0 * weight;
        float across = sigma.y / sigma.x * float(i);
        int offset = i * strides.x + int(floor(across)) * strides.y;
        sum += weight * mix(bend(at, offset), bend(at, offset + strides.y), fract(across));
    }
    result[at] = source[at] + kernel.x * sum / total;
}

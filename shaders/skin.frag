// One of SHADED, TENSION, MICRO and GHOST is defined. CLOSE adds the filter, for pixels small enough to show it.
in vec3 position;
in vec3 normal;
in vec3 strain;
in vec2 tile;
flat in vec4 colour;
flat in vec4 tilesPerMetre;
flat in vec3 alongS;
flat in vec3 alongT;
out vec4 result;

uniform float microStrength;
uniform float poreTileSize;   // [m], at which the map's slopes were taken
uniform float slopeVariance;  // of the pore map, along one axis
uniform vec4 marker;          // a ring's centre and radius
uniform vec3 stretchColour;
uniform vec3 restColour;
uniform vec3 compressionColour;
uniform float tensionSpan;

// What is too fine for a pixel to show as relief becomes roughness, along each principal axis.
void addMicrostructure(inout Surface surface) {
    const float TYPICAL_WAVELENGTH = 110e-6;
    float texels = float(textureSize(poreMap, 0).x);
    float level = max(0.5 * log2(max(dot(dFdx(tile), dFdx(tile)), dot(dFdy(tile), dFdy(tile))) * square(texels) + 1e-9), 0.0);
    if (tilesPerMetre == vec4(0.0)) return;
    Stretch stretch = principalStretch(strain * microStrength);
    float unresolved = smoothstep(0.0, 4.0, level);
    vec3 pores = textureLod(poreMap, tile, level).xyz;
#ifdef CLOSE
    if (level < 4.0) pores = mix(filterPores(tile, level, stretch, mat2(tilesPerMetre)), pores, smoothstep(3.0, 4.0, level));
#endif
    vec3 facing = cross(alongS, alongT);
    vec3 gradient = poreTileSize * (pores.y * cross(alongT, facing) + pores.z * cross(facing, alongS)) / (dot(facing, facing) + 1e-30);
    surface.normal = normalize(surface.normal - gradient);
    surface.albedo *= 1.0 + clamp(0.006 * pores.x, -0.3, 0.1);
    surface.axis = normalize(mat2x3(alongS, alongT) * (mat2(tilesPerMetre) * stretch.axis) + 1e-12);
    vec2 gains = vec2(microGain(microKernel(stretch.major), TYPICAL_WAVELENGTH), microGain(microKernel(stretch.minor), TYPICAL_WAVELENGTH));
    gains /= max(vec2(stretch.major, stretch.minor), 0.7);  // the same relief, spread wider, is flatter
    surface.roughness = sqrt(square(0.17) + 2.0 * unresolved * slopeVariance * gains * gains);
}

void main() {
    vec3 n = normalize(gl_FrontFacing ? normal : -normal);
    Surface surface = Surface(colour.rgb, n, n, normalize(cross(n, vec3(0.31, 0.53, 0.79))), vec2(0.36), 0.028, vec3(0.42, 0.2, 0.14));
#if defined(GHOST)
    float edge = pow(1.0 - min(abs(dot(n, normalize(eye - position))), 1.0), 2.0);
    result = vec4(toDisplay(shade(surface, position) + 0.25 * edge), 0.14 + 0.5 * edge);
    return;
#elif defined(TENSION)
    Stretch stretch = principalStretch(strain);
    vec2 shares = clamp(vec2(stretch.major - 1.0, 1.0 - stretch.minor) / tensionSpan, 0.0, 1.0);
    vec3 hue = mix(compressionColour, stretchColour, shares.x * shares.x / (dot(shares, shares) + 1e-9));
    vec3 shown = mix(restColour, hue, max(shares.x, shares.y));
    float lit = 0.42 + 0.4 * max(dot(n, lightDirections[0]), 0.0) + 0.22 * max(dot(n, normalize(eye - position)), 0.0);
    result = vec4(shown * lit, 1.0);
    return;
#elif defined(MICRO)
    surface.albedo = vec3(0.11, 0.105, 0.105);
    surface.reflectance = 0.07;
    surface.scatter = vec3(0.0);
#endif
    addMicrostructure(surface);
    if (colour.a == 0.0) surface.roughness = vec2(0.12);
    float ring = smoothstep(0.3, 0.15, abs(distance(position, marker.xyz) / max(marker.w, 1e-9) - 1.0));
    result = vec4(mix(toDisplay(shade(surface, position)), vec3(1.0, 0.62, 0.25), ring), 1.0);
}

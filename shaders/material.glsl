// The images that lie on the UVs. HAS_name is defined for each that there is, and `namePlace` takes `image` to its own.
layout(binding = 5) uniform sampler2D colourMap;
layout(binding = 6) uniform sampler2D maskMap;
layout(binding = 10) uniform sampler2D normalMap;
layout(binding = 11) uniform sampler2D roughnessMap;
layout(binding = 12) uniform sampler2D opacityMap;
layout(binding = 13) uniform sampler2D heightMap;
layout(binding = 14) uniform sampler2D compressedMap;
layout(binding = 15) uniform sampler2D stretchedMap;
uniform float colourGain;
uniform mat3x2 colourPlace, normalPlace, roughnessPlace, opacityPlace, heightPlace, compressedPlace, stretchedPlace;
uniform vec2 heightScale, compressedScale, stretchedScale;  // metres a unit, and the value that is no height
uniform float opacity;
uniform float ownRoughness;  // negative if the material has none
uniform float wrinkleMapGain;
uniform float fullWrinkleStrain;

// The change in height with `image` [m], over a texel or a pixel, whichever is wider.
vec2 heightChange(sampler2D map, mat3x2 place, vec2 scale, vec2 image) {
    vec2 at = place * vec3(image, 1.0);
    vec2 reach = 0.5 * max(1.0 / vec2(textureSize(map, 0)), min(length(dFdx(at)), length(dFdy(at))));
    vec2 change = vec2(texture(map, at + vec2(reach.x, 0.0)).r - texture(map, at - vec2(reach.x, 0.0)).r,
                       texture(map, at + vec2(0.0, reach.y)).r - texture(map, at - vec2(0.0, reach.y)).r);
    return scale.x * change / (2.0 * reach) * mat2(place);
}

// The slope that all the maps give together. `tangents` are the surface's change with `image`, and `ratios` its stretches.
vec3 mappedSlope(vec2 image, mat2x3 tangents, vec3 normal, vec2 ratios, float wrinkleGain) {
    vec3 slope = vec3(0.0);
    vec2 change = vec2(0.0);
    vec2 shares = wrinkleMapGain * wrinkleGain * smoothstep(0.0, fullWrinkleStrain, vec2(1.0 - ratios.y, ratios.x - 1.0));
    mat2x3 duals = mat2x3(cross(tangents[1], normal), cross(normal, tangents[0]));
    float area = dot(tangents[0], duals[0]);
    duals *= area / (area * area + 1e-20);
#ifdef HAS_normal
    vec3 tilted = 2.0 * texture(normalMap, normalPlace * vec3(image, 1.0)).xyz - 1.0;
    vec2 lean = tilted.xy * vec2(-1.0, 1.0) / max(tilted.z, 0.2);
    mat2x3 axes = duals * transpose(mat2(normalPlace));
    slope = lean.x * normalize(axes[0] + 1e-12) + lean.y * normalize(axes[1] + 1e-12);
#endif
#ifdef HAS_height
    change += heightChange(heightMap, heightPlace, heightScale, image);
#endif
#ifdef HAS_compressed
    change += shares.x * heightChange(compressedMap, compressedPlace, compressedScale, image);
#endif
#ifdef HAS_stretched
    change += shares.y * heightChange(stretchedMap, stretchedPlace, stretchedScale, image);
#endif
#if defined(HAS_height) || defined(HAS_compressed) || defined(HAS_stretched)
    slope += duals * change;
#endif
    return slope;
}

// GGX alpha, or `usual` if the material gives none.
float materialAlpha(vec2 image, float usual) {
#if defined(HAS_roughness)
    return max(square(texture(roughnessMap, roughnessPlace * vec3(image, 1.0)).r * (ownRoughness < 0.0 ? 1.0 : ownRoughness)), 0.05);
#elif defined(SKIN)
    return usual;
#else
    return ownRoughness < 0.0 ? usual : max(square(ownRoughness), 0.02);
#endif
}

#ifdef CUTOUT
// Covers that share of a pixel's four samples, or in a draft of four pixels, so that cards need no sorting.
void cutOut(vec2 image) {
    float share = opacity;
#ifdef HAS_opacity
    share *= texture(opacityMap, opacityPlace * vec3(image, 1.0)).r;
#endif
    ivec2 odd = ivec2(gl_FragCoord.xy) & 1;
    float dither = (float(2 * (odd.x ^ odd.y) + odd.y) + 0.5) / 4.0;
#ifdef DRAFT
    if (share < dither) discard;
#else
    gl_SampleMask[0] = (1 << clamp(int(4.0 * share + dither), 0, 4)) - 1;
#endif
}
#else
void cutOut(vec2 image) {}
#endif

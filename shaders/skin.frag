// One of SHADED, TENSION, MICRO, HEIGHT and GHOST is defined. DETAIL adds relief, for pixels small enough to show it;
// OVERLAY paint and wires; and CLAY takes the colours away. SKIN is left out for eyes, teeth, clothes and the like.
in vec3 position;
in vec3 normal;
in vec3 strain;
in vec2 image;
centroid in vec2 reliefTexel;
in vec2 painted;
flat in vec4 colour;
flat in vec2 tilesPerUv;
flat in vec4 imagePerMetre;
flat in vec3 alongS;
flat in vec3 alongT;
#ifdef OVERLAY
in vec4 paint;
in vec3 edges;
#endif
out vec4 result;

const float LAMP_ALPHA = 0.15;   // what a soft box adds to the width of a highlight
// In red, from afar and close to. A plain colour that is brighter was picked for display, and would hide the sheen.
const vec2 PALEST_SKIN = vec2(0.40, 0.29);

layout(binding = 4) uniform sampler2D gainTable;  // SlopeGains
layout(binding = 9) uniform sampler2D reliefMap;  // ReliefTexture
uniform vec2 tilesPerSkinMetre;
uniform vec2 poreTexels;  // the size of poreMap, which only DETAIL samples
uniform vec2 gainRange;
uniform float slopeVariance;  // of the height map's values, along one axis
uniform vec4 resolvedShares;  // of that variance, in the map's levels 1 to 4
uniform float heightUnit;     // [m]
uniform float microStrength;
uniform float baseAlpha;
uniform vec2 splitEdges;  // left of the first there is no microstructure, and left of the second it is static [pixels]
uniform vec2 pictureSize;
uniform vec4 marker;  // a ring's centre and radius
uniform float showsGlyphs;
uniform float showsWires;

vec3 onSurface(vec2 inChart) { return mat2x3(alongS, alongT) * (mat2(imagePerMetre) * inChart); }

vec2 slopeGains(vec2 ratios) {
    vec2 nodes = 4.0 + (ratios - 1.0) * mix(vec2(8.0 / (gainRange.y - 1.0)), vec2(4.0 / (1.0 - gainRange.x)), lessThan(ratios, vec2(1.0)));
    return textureLod(gainTable, (nodes + 0.5) / 13.0, 0.0).xy;
}

float resolvedShare(float level) {
    vec4 steps = clamp(level - vec4(0.0, 1.0, 2.0, 3.0), 0.0, 1.0);
    return (1.0 + dot(steps, resolvedShares - vec4(1.0, resolvedShares.xyz))) * exp2(2.0 * min(4.0 - level, 0.0));
}

// What is too fine for a pixel to show as relief becomes roughness, along each principal axis. Returns the height.
float addMicrostructure(inout Surface surface, float strength) {
    mat2 tilesPerMetre = mat2(imagePerMetre * tilesPerUv.xyxy);
    Stretch stretch = principalStretch(strain);
    vec2 ratios = 1.0 + (vec2(stretch.major, stretch.minor) - 1.0) * strength;
    vec2 flattening = 1.0 / max(vec2(stretch.major, stretch.minor), 0.7);  // the same relief, spread wider
    vec3 major = normalize(onSurface(stretch.axis) + 1e-12);
    vec2 gains = slopeGains(ratios);
    vec2 unresolved = gains * gains;  // shares of the variance at rest
    float height = 0.0;
    float ownAlpha = baseAlpha;
#ifdef DETAIL
    vec2 perPixel = tilesPerUv * poreTexels;
    float level = max(log2(max(length(dFdx(image) * perPixel), length(dFdy(image) * perPixel)) + 1e-9) - 0.6, 0.0);  // a mip level is softer than a pixel
    float shown = gl_FragCoord.x < splitEdges.x || tilesPerUv.x == 0.0 ? 0.0 : 1.0 - smoothstep(5.0, 6.0, level);
    float detail = max(exp2(level), 1.6) / poreTexels.x;
    float share = shown * (1.0 - smoothstep(2.5, 3.5, level));
    vec2 alongMajor = tilesPerMetre * stretch.axis;
    vec2 alongMinor = tilesPerMetre * quarterTurn(stretch.axis);
    vec3 pores = shown * poresAt(image * tilesPerUv, level, tapsFor(ratios.x, alongMajor, detail, share),
                                 tapsFor(ratios.y, alongMinor, detail, share));
    vec2 slope = heightUnit * flattening * vec2(dot(pores.yz * poreTexels, alongMajor), dot(pores.yz * poreTexels, alongMinor));
    vec3 gradient = slope.x * major + slope.y * normalize(onSurface(quarterTurn(stretch.axis)) + 1e-12);
    surface.normal = normalize(surface.normal * (1.0 + dot(gradient, surface.normal)) - gradient);
    height = pores.x * heightUnit;
    if (tilesPerSkinMetre.x > 0.0)  // in a map that lies on the UVs, a low place may be broad and open
        surface.cavity *= 1.0 - 0.75 * smoothstep(0.0, max(0.9 * heightUnit, 70e-6) / (1.0 + 0.13 * level), -height);
    // The gains are those of all the slopes. Where the pores are drawn unfiltered, the whole change is in the rest.
    vec2 resolved = square(shown) * resolvedShare(level) * mix(vec2(1.0), unresolved, share);
    unresolved = max(unresolved - resolved, 0.1 * unresolved * (1.0 - share));
    // A point of light would glint on each facet that is drawn, as if it were wet. So there the lamps have a size.
    ownAlpha = length(vec2(baseAlpha, LAMP_ALPHA * shown * resolvedShare(level)));
#endif
    // A repeated tile counts at its own size. Each face's stretch of the UVs would show as a facet in the sheen.
    float tilesPerArea = tilesPerSkinMetre.x > 0.0 ? tilesPerSkinMetre.x * tilesPerSkinMetre.y : abs(determinant(tilesPerMetre));
    float variance = slopeVariance * square(heightUnit) * tilesPerArea * poreTexels.x * poreTexels.y;
    surface.axis = major;
    // A material's roughness is that of the skin at rest, from far away.
    float atRest = sqrt(square(baseAlpha) + 2.0 * variance);
    if (tilesPerUv.x > 0.0) {
        vec2 squares = square(ownAlpha) + 2.0 * variance * unresolved * flattening * flattening;
        surface.roughness = sqrt(squares) * materialAlpha(image, atRest) / atRest;
        surface.reliefShare = 1.0 - 2.0 * square(ownAlpha) / (squares.x + squares.y);
    }
    return height;
}

vec4 skinColour(vec3 n, float hollow) {
    vec3 albedo = colour.rgb * min(mix(1.0, mix(PALEST_SKIN.x, PALEST_SKIN.y, closeness) / max(colour.r, 1e-3), colour.a), 1.0);
    float strength = gl_FragCoord.x < splitEdges.y ? 0.0 : microStrength * painted.y;
#ifdef HAS_colour
    albedo = colourGain * texture(colourMap, colourPlace * vec3(image, 1.0)).rgb;
#endif
#ifdef HAS_mask
    strength *= max(texture(maskMap, image).r, 0.0);
#endif
    Stretch stretch = principalStretch(strain);
    Wrinkles wrinkles = wrinklesHere();
    vec3 slope = mappedSlope(image, mat2x3(alongS, alongT), n, vec2(stretch.major, stretch.minor), painted.x);
    vec3 broad = wrinkles.blurred + 0.4 * slope;
    slope += wrinkles.slope;
    slope -= n * dot(slope, n);
    // A groove too fine for the depth buffer still hides part of the sky, and what bounces in it is redder.
    albedo *= exp(-clamp(hollow, -0.1, 0.5) * vec3(0.8, 1.1, 1.2) - min(wrinkles.hollow, 0.4) * vec3(0.9, 1.2, 1.1));
    Surface surface = plainSurface(albedo, normalize(n - slope), materialAlpha(image, colour.a == 0.0 ? 0.12 : 0.3), vec3(0.39, 0.21, 0.15));
    surface.smoothNormal = normalize(n - broad);
    surface.cavity = exp(-3.5 * wrinkles.hollow);
#ifndef SKIN
    surface.reflectance = 0.03;
#endif
#if defined(GHOST)
    float edge = square(1.0 - min(abs(dot(n, normalize(eye - position))), 1.0));
    return vec4(toDisplay(shade(surface, position) + 0.25 * edge), 0.14 + 0.5 * edge);
#elif defined(TENSION)
    float lit = 0.42 + 0.4 * max(dot(n, lightDirections[0]), 0.0) + 0.22 * max(dot(n, normalize(eye - position)), 0.0);
    vec3 shown = tensionColour(stretch.major, stretch.minor) * lit;
    shown = withGlyph(shown, position, onSurface(quarterTurn(stretch.axis)), mix(1.0, stretch.minor, showsGlyphs), pictureSize);
    return vec4(withGlyph(shown, position, onSurface(stretch.axis), mix(1.0, stretch.major, showsGlyphs), pictureSize), 1.0);
#elif defined(HEIGHT)
    return vec4(vec3(0.5 + addMicrostructure(surface, strength) / 128e-6), 1.0);
#else
#ifdef MICRO
    surface.albedo = vec3(0.11, 0.105, 0.105);
    surface.reflectance = 0.07;
    surface.scatter = vec3(0.0);
#endif
#ifdef SKIN
    addMicrostructure(surface, strength);
#endif
#if defined(CLAY) && !defined(MICRO)
    surface.albedo = vec3(0.3, 0.275, 0.25) * exp(-clamp(hollow, -0.1, 0.5) - min(wrinkles.hollow, 0.4));
    surface.roughness = vec2(0.6);
    surface.reflectance = 0.02;
    surface.scatter = vec3(0.0);
#endif
    return vec4(toDisplay(shade(surface, position)), 1.0);
#endif
}

void main() {
    vec4 fascia = textureLod(reliefMap, reliefTexel / vec2(textureSize(reliefMap, 0)), 0.0);
    vec3 n = normalize(normal) + fascia.xyz;
    n = normalize(gl_FrontFacing ? n : -n);
    result = skinColour(n, fascia.w);
    cutOut(image);
    float ring = 1.0 - smoothstep(0.15, 0.3, abs(distance(position, marker.xyz) / max(marker.w, 1e-9) - 1.0));
    result.rgb = mix(result.rgb, vec3(1.0, 0.62, 0.25), ring);
#ifdef OVERLAY
    float relief = 0.62 + 0.38 * abs(dot(n, normalize(eye - position)));
    result = mix(result, vec4(paint.rgb * relief, 1.0), clamp(paint.a, 0.0, 1.0));
    vec3 perPixel = fwidth(edges);
    vec3 pixels = edges / max(perPixel, 1e-9);
    float wire = 1.0 - smoothstep(0.1, 0.9, min(pixels.x, min(pixels.y, pixels.z)));
    float room = smoothstep(1.0, 8.0, 1.0 / max(perPixel.x, max(perPixel.y, perPixel.z)));  // dense wires would go solid
    result = mix(result, vec4(0.05, 0.06, 0.08, 1.0), showsWires * wire * mix(0.25, 0.7, room));
#endif
}

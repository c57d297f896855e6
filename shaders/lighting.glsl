// A studio of three lights and a sky. The key casts shadows, and with RIM_SHADOWS so does the rim.
uniform vec3 lightDirections[3];
uniform vec3 lightColours[3];
uniform float shadowTexel;  // [m]; 0 for no shadows
uniform float shadowSoftness;
layout(binding = 0) uniform sampler2DShadow shadowMap;
uniform mat4 toRimShadow;
uniform float rimShadowTexel;
layout(binding = 8) uniform sampler2DShadow rimShadowMap;

struct Surface {
    vec3 albedo;
    vec3 normal;        // with its fine detail, for highlights
    vec3 smoothNormal;  // without, since light that scatters under the surface blurs it
    vec3 axis;          // unit, in the surface
    vec2 roughness;     // GGX alpha along the axis and across it
    float reflectance;  // at normal incidence
    vec3 scatter;       // how far each colour wraps past the terminator
    float cavity;       // how much of the light reaches the floor of a pore
};

Surface plainSurface(vec3 albedo, vec3 normal, float roughness, vec3 scatter) {
    return Surface(albedo, normal, normal, normalize(cross(normal, vec3(0.31, 0.53, 0.79))), vec2(roughness), 0.045, scatter, 1.0);
}

#ifdef DETAIL
const int SHADOW_TAPS = 16;
#else
const int SHADOW_TAPS = 6;
#endif

// Points that cover the unit disc evenly.
vec2 goldenSpiral(int i, int count) {
    float angle = 2.39996 * float(i);
    return sqrt((float(i) + 0.5) / float(count)) * vec2(cos(angle), sin(angle));
}

// `softness` is in the shadow map's texels. What lies outside that map is lit.
float keyVisibility(vec3 position, vec3 normal, float softness) {
    if (shadowTexel == 0.0) return 1.0;
    vec3 at = (toShadow * vec4(position + (1.15 * softness * normal + 1.5 * lightDirections[0]) * shadowTexel, 1.0)).xyz * 0.5 + 0.5;
    at.z = min(at.z, 0.999);
    vec2 reach = softness / vec2(textureSize(shadowMap, 0));
    float sum = 0.0;
    for (int i = 0; i < SHADOW_TAPS; ++i) sum += texture(shadowMap, at + vec3(reach * goldenSpiral(i, SHADOW_TAPS), 0.0));
    return mix(sum / float(SHADOW_TAPS), 1.0, smoothstep(0.47, 0.5, max(abs(at.x - 0.5), abs(at.y - 0.5))));
}

float rimVisibility(vec3 position, vec3 normal) {
#ifdef RIM_SHADOWS
    vec3 at = (toRimShadow * vec4(position + 6.0 * normal * rimShadowTexel, 1.0)).xyz * 0.5 + 0.5;
    float sum = 0.0;
    for (int i = 0; i < 6; ++i)
        sum += texture(rimShadowMap, at + vec3(5.0 * goldenSpiral(i, 6) / vec2(textureSize(rimShadowMap, 0)), 0.0));
    return sum / 6.0;
#else
    return 1.0;
#endif
}

// Anisotropic GGX (Burley 2012) with Kelemen's visibility term, times the cosine.
float highlight(Surface surface, vec2 roughness, vec3 light, vec3 view) {
    vec3 halfway = normalize(light + view);
    vec3 across = normalize(cross(surface.normal, surface.axis));
    vec3 scaled = vec3(vec2(dot(halfway, cross(across, surface.normal)), dot(halfway, across)) / roughness, dot(halfway, surface.normal));
    float cosine = max(dot(halfway, view), 0.3);
    float fresnel = mix(surface.reflectance, 1.0, pow(1.0 - min(cosine, 1.0), 5.0));
    return fresnel * max(dot(surface.normal, light), 0.0) / (4.0 * square(cosine) * roughness.x * roughness.y * square(dot(scaled, scaled)));
}

// A tight lobe and a broad one.
float gloss(Surface surface, vec3 light, vec3 view) {
    return surface.cavity * (0.45 * highlight(surface, 0.68 * surface.roughness, light, view) + 0.55 * highlight(surface, 1.35 * surface.roughness, light, view));
}

// Light that scatters under the surface travels farthest in red. So red sees least of the relief, wraps farthest past
// the terminator, and lingers in the edge of a shadow.
vec3 shade(Surface surface, vec3 position) {
    vec3 view = normalize(eye - position);
    vec3 relief = 0.72 - surface.scatter;
    vec3 albedo = surface.albedo * mix(vec3(1.0), vec3(surface.cavity), 0.22 + 0.45 * relief);
    vec3 colour = albedo * mix(vec3(0.20, 0.15, 0.125), vec3(0.29, 0.30, 0.33), 0.5 + 0.5 * surface.smoothNormal.y);
    float grazing = square(square(1.0 - clamp(dot(surface.normal, view), 0.0, 1.0)));
    float skyward = smoothstep(-0.3, 0.7, reflect(-view, surface.normal).y);
    colour += vec3(0.30, 0.33, 0.38) * skyward * (surface.reflectance + 0.2 * grazing) * surface.cavity;
    vec3 visibilities = vec3(keyVisibility(position, surface.smoothNormal, shadowSoftness), 1.0, rimVisibility(position, surface.smoothNormal));
    for (int i = 0; i < 3; ++i) {
        vec3 light = lightDirections[i];
        float visible = visibilities[i];
        float facing = dot(surface.smoothNormal, light);
        vec3 cosines = mix(vec3(facing), vec3(dot(surface.normal, light)), relief);
        vec3 wrapped = clamp((cosines + surface.scatter) / (1.0 + surface.scatter), 0.0, 1.0);
        vec3 diffuse = albedo * pow(wrapped, 1.0 + surface.scatter) * visible * (1.0 + 1.6 * surface.scatter * (1.0 - visible));
        colour += lightColours[i] * (diffuse + gloss(surface, light, view) * visible * smoothstep(-0.1, 0.1, facing));
    }
#if defined(RIM_SHADOWS) && defined(SKIN)
    // Skin that an expression stretches, under the brows and on the chin, faces down and never catches the key. So a
    // portrait gets a low lamp for sheen, as a photographer's reflector gives.
    vec3 low = normalize(view + vec3(0.0, -0.55, 0.0));
    colour += vec3(1.4, 1.4, 1.45) * gloss(surface, low, view) * (1.0 - smoothstep(0.5e-3, 0.78e-3, shadowTexel));
#endif
    return colour;
}

// Narkowicz's fit of the ACES curve, then display gamma.
vec3 toDisplay(vec3 linear) {
    vec3 x = 0.46 * linear;
    return pow(clamp(x * (2.51 * x + 0.03) / (x * (2.43 * x + 0.59) + 0.14), 0.0, 1.0), vec3(1.0 / 2.2));
}

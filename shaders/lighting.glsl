// A studio of three lights and a sky. The key casts shadows, and so does the rim in a CLOSE view, unless it is a DRAFT.
uniform vec3 lightDirections[3];
uniform vec3 lightColours[3];
uniform vec3 sheenDirections[2];  // of two more lamps, which come on with `closeness` in a CLOSE view
uniform float closeness;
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
    float reliefShare;  // of the roughness's square, that comes from relief too fine to draw
    float reflectance;  // at normal incidence
    vec3 scatter;       // how far each colour wraps past the terminator
    float cavity;       // how much of the light reaches the floor of a pore
};

Surface plainSurface(vec3 albedo, vec3 normal, float roughness, vec3 scatter) {
    return Surface(albedo, normal, normal, normalize(cross(normal, vec3(0.31, 0.53, 0.79))), vec2(roughness), 0.0, 0.04, scatter, 1.0);
}

const float SOFT_BOX_ALPHA = 0.07;  // what the size of those two lamps adds to the width of a highlight on skin

#if defined(DRAFT)
const int SHADOW_TAPS = 1;
#elif defined(DETAIL)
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
#if defined(CLOSE) && !defined(DRAFT)
    vec3 at = (toRimShadow * vec4(position + 6.0 * normal * rimShadowTexel, 1.0)).xyz * 0.5 + 0.5;
    float sum = 0.0;
    for (int i = 0; i < 6; ++i)
        sum += texture(rimShadowMap, at + vec3(5.0 * goldenSpiral(i, 6) / vec2(textureSize(rimShadowMap, 0)), 0.0));
    return sum / 6.0;
#else
    return 1.0;
#endif
}

// A rough surface hides its own facets at a grazing angle.
float grazingReflectance(Surface surface) { return max(1.0 - 0.5 * (surface.roughness.x + surface.roughness.y), surface.reflectance); }

// Anisotropic GGX (Burley 2012) with Kelemen's visibility term, times the cosine. The slopes of skin's relief have the
// same peak and a shorter tail: a Student's t distribution with 6 degrees of freedom, where GGX's has 2.
float gloss(Surface surface, vec3 light, vec3 view) {
    vec3 halfway = normalize(light + view);
    vec3 across = normalize(cross(surface.normal, surface.axis));
    vec2 lean = vec2(dot(halfway, cross(across, surface.normal)), dot(halfway, across)) / surface.roughness;
    float upright = square(dot(halfway, surface.normal));
    float facets = square(mix(1.0 / (upright + dot(lean, lean)), upright / square(upright + dot(lean, lean) / 3.0), surface.reliefShare)) /
                   (surface.roughness.x * surface.roughness.y);
    float cosine = clamp(dot(halfway, view), 0.3, 1.0);
    float fresnel = mix(surface.reflectance, grazingReflectance(surface), (1.0 - cosine) * square(square(1.0 - cosine)));
    return surface.cavity * fresnel * facets * max(dot(surface.normal, light), 0.0) / (4.0 * square(cosine));
}

// Light that scatters under the surface travels farthest in red. So red sees least of the relief, wraps farthest past
// the terminator, and lingers in the edge of a shadow.
vec3 shade(Surface surface, vec3 position) {
    vec3 view = normalize(eye - position);
    vec3 relief = 0.72 - surface.scatter;
    vec3 albedo = surface.albedo * mix(vec3(1.0), vec3(surface.cavity), 0.22 + 0.45 * relief);
    vec3 colour = (1.0 - 0.35 * closeness) * albedo * mix(vec3(0.20, 0.15, 0.125), vec3(0.29, 0.30, 0.33), 0.5 + 0.5 * surface.smoothNormal.y);
    float grazing = square(square(1.0 - clamp(dot(surface.normal, view), 0.0, 1.0)));
    float skyward = smoothstep(-0.3, 0.7, reflect(-view, surface.normal).y);
    colour += vec3(0.30, 0.33, 0.38) * skyward * (surface.reflectance + 0.25 * grazing * grazingReflectance(surface)) * surface.cavity;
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
#ifdef CLOSE
#ifdef SKIN
    vec3 strength = vec3(1.8, 1.65, 1.52) * closeness;
    surface.roughness = sqrt(surface.roughness * surface.roughness + square(SOFT_BOX_ALPHA));
#else
    vec3 strength = vec3(0.15 * closeness);  // they cast no shadow, and would glare on eyes and teeth
#endif
    // They add little to the diffuse, or they would wash out the key's modelling. The cavity stands for their shadow.
    for (int i = 0; i < 2; ++i)
        colour += strength * (surface.cavity * gloss(surface, sheenDirections[i], view) + 0.06 * albedo * max(dot(surface.smoothNormal, sheenDirections[i]), 0.0));
#endif
    return colour;
}

// Straight up to a late shoulder: a filmic curve would flatten the highlights that tension changes. Then display gamma.
vec3 toDisplay(vec3 linear) {
    const float KNEE = 0.7;
    vec3 x = 0.66 * linear;
    x *= x / (x + 0.04);
    vec3 over = max(x - KNEE, 0.0);
    return pow(x - over + over / (1.0 + over / (1.0 - KNEE)), vec3(1.0 / 2.2));
}

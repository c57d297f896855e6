// A studio of three lights and a sky. Only the key casts shadows.
uniform vec3 lightDirections[3];
uniform vec3 lightColours[3];
uniform float shadowTexel;  // [m]; 0 for no shadows
layout(binding = 0) uniform sampler2DShadow shadowMap;

struct Surface {
    vec3 albedo;
    vec3 normal;        // with its fine detail, for highlights
    vec3 smoothNormal;  // without, since light that scatters under the surface blurs it
    vec3 axis;          // unit, in the surface
    vec2 roughness;     // GGX alpha along the axis and across it
    float reflectance;  // at normal incidence
    vec3 scatter;       // how far each colour wraps past the terminator
};

float keyVisibility(vec3 position, vec3 normal, float softness) {
    if (shadowTexel == 0.0) return 1.0;
    vec3 at = (toShadow * vec4(position + (2.5 * normal + 1.5 * lightDirections[0]) * shadowTexel, 1.0)).xyz * 0.5 + 0.5;
    at.z = min(at.z, 0.999);
    vec2 reach = softness / vec2(textureSize(shadowMap, 0));
    float sum = 0.0;
    for (int i = 0; i < 6; ++i) {
        float angle = 2.39996 * float(i);  // the golden angle
        sum += texture(shadowMap, at + vec3(reach * sqrt((float(i) + 0.5) / 6.0) * vec2(cos(angle), sin(angle)), 0.0));
    }
    return sum / 6.0;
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

vec3 shade(Surface surface, vec3 position) {
    vec3 view = normalize(eye - position);
    vec3 diffuseNormal = normalize(mix(surface.smoothNormal, surface.normal, 0.45));
    vec3 colour = surface.albedo * mix(vec3(0.13, 0.11, 0.10), vec3(0.26, 0.28, 0.33), 0.5 + 0.5 * diffuseNormal.y);
    for (int i = 0; i < 3; ++i) {
        vec3 light = lightDirections[i];
        float visible = i == 0 ? keyVisibility(position, surface.smoothNormal, 2.2) : 1.0;
        vec3 wrapped = clamp((dot(diffuseNormal, light) + surface.scatter) / (1.0 + surface.scatter), 0.0, 1.0);
        float gloss = 0.75 * highlight(surface, surface.roughness, light, view) + 0.25 * highlight(surface, 0.55 * surface.roughness, light, view);
        colour += lightColours[i] * visible * (surface.albedo * pow(wrapped, 1.0 + surface.scatter) + gloss);
    }
    return colour;
}

// Narkowicz's fit of the ACES curve, then display gamma.
vec3 toDisplay(vec3 linear) {
    vec3 x = 0.62 * linear;
    return pow(clamp(x * (2.51 * x + 0.03) / (x * (2.43 * x + 0.59) + 0.14), 0.0, 1.0), vec3(1.0 / 2.2));
}

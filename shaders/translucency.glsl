// Flesh and tendon are translucent. So the anatomy is drawn a second time, as BENEATH, where it lies just under the
// nearest surface, and a tendon melts into its bone. A FASCIA is drawn over all that, as a film.
layout(binding = 3) uniform sampler2D figureDepth;
uniform vec2 depthRange;   // near and far [m]
uniform float clearDepth;  // through which anything shows [m]

// The share of a pixel's colour that the surface gives. Light comes in through the nearest, so `position` moves to that.
float showing(inout vec3 position, vec3 normal, float opacity) {
#if defined(DRAFT) || !(defined(BENEATH) || defined(FASCIA))
    return opacity;
#else
    float nearest = viewDistance(texelFetch(figureDepth, ivec2(gl_FragCoord.xy), 0).x, depthRange);
    float own = 1.0 / gl_FragCoord.w;
    float facing = dot(normal, normalize(eye - position));
    float under = max(own - nearest, 0.0) * max(facing, 0.4) / clearDepth;
    if (under >= 2.0) discard;
    position = mix(eye, position, min(nearest / own, 1.0));
#ifdef FASCIA
    // At a limb's outline, thin fascia is clear against the air. An opaque one is being shown on purpose.
    float air = smoothstep(8.0, 16.0, (nearest - own) * max(facing, 0.4) / clearDepth);
    if (opacity < 1.0) opacity *= 1.0 - air * (1.0 - smoothstep(0.55, 0.8, facing));
    // It fades where it sinks or is seen edge on, and fills the crevices under it as far as it hides them.
    opacity *= (1.0 - smoothstep(0.0, 2.0, under)) * smoothstep(0.1, 0.4, facing);
    float bed = min(nearest, own + 3.0 * clearDepth);
    gl_FragDepth = bufferDepth(mix(bed, min(own, nearest), opacity) - 0.3 * clearDepth * opacity, depthRange);
    return opacity;
#else
    return 0.5 * square(max(1.0 - under, 0.0));  // two that cross have half each, so their colours meet with no edge
#endif
#endif
}

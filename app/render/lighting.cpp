#include "app/render/lighting.hpp"

namespace sinew {

ShadowMap::ShadowMap(int side, GLenum unit) : side_(side), unit_(unit) {
    allocateTexture(depths_, GL_DEPTH_COMPONENT32F, side, side, GL_LINEAR);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
    glBindFramebuffer(GL_FRAMEBUFFER, target_);
    glFramebufferTexture(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, depths_, 0);
    glDrawBuffer(GL_NONE);
}

void ShadowMap::bind() const {
    glActiveTexture(unit_);
    glBindTexture(GL_TEXTURE_2D, depths_);
    glActiveTexture(GL_TEXTURE0);
}

void ShadowMap::begin() const {
    glBindFramebuffer(GL_FRAMEBUFFER, target_);
    glViewport(0, 0, side_, side_);
    glClear(GL_DEPTH_BUFFER_BIT);
}

Lighting::Lighting(const Camera& camera, double aspect, const Quat& stand, const KeyLight& key)
    : viewProjection(camera.viewProjection(aspect)), eye(camera.eye().cast<float>()) {
    const double across = key.across * kDegree;
    const double up = key.up * kDegree;
    const std::array places{Vec3(std::cos(up) * std::sin(across), std::sin(up), std::cos(up) * std::cos(across)),
                            Vec3(0.8, 0.1, 0.6), Vec3(0.65, 0.35, -0.7)};
    for (int i = 0; i < 3; ++i) directions[i] = (stand * places[i].normalized()).cast<float>();
    // Sheen shows only where skin mirrors a lamp, and the key's highlight covers little of a face. So a close view has
    // two more, as a photographer's reflectors: for the far side of the forehead, and for the front of the face.
    sheenDirections = {(stand * Vec3(0.6, 0.38, 0.68).normalized()).cast<float>(),
                       (stand * Vec3(-0.3, -0.3, 0.87).normalized()).cast<float>()};
}

void Lighting::aimShadows(const Vec3& centre, double radius, double depth) {
    toShadow = lightProjection(directions[0].cast<double>(), centre, radius);
    toShadow.row(2) *= static_cast<float>(radius / depth);
    toRimShadow = lightProjection(directions[2].cast<double>(), centre, radius);
    toRimShadow.row(2) *= static_cast<float>(radius / depth);
    closeness = smoothstep(0.6F, 0.4F, static_cast<float>(radius));
    shadowTexel = static_cast<float>(2 * radius / (isDraft ? kDraftShadowSide : kShadowSide));
}

void Lighting::use(const GlProgram& program) const {
    constexpr float kPenumbra = 2.5e-3F;  // [m]
    const auto colour = [](const std::array<float, 3>& rgb) { return Vec3f(rgb.data()); };
    glUseProgram(program);
    program.set("viewProjection", viewProjection);
    program.set("eye", eye);
    program.set("lightDirections", directions);
    program.set("lightColours",
                std::array{Vec3f(1.70F, 1.56F, 1.42F), Vec3f(0.20F, 0.23F, 0.29F), Vec3f(0.52F, 0.58F, 0.68F)});
    program.set("sheenDirections", sheenDirections);
    program.set("closeness", closeness);
    program.set("toShadow", toShadow);
    program.set("toRimShadow", toRimShadow);
    program.set("rimShadowTexel", shadowTexel * kShadowSide / kRimShadowSide);
    program.set("shadowTexel", shadowTexel);
    program.set("shadowSoftness", isDraft ? 1.2F : std::clamp(kPenumbra / std::max(shadowTexel, 1e-9F), 2.2F, 7.0F));
    program.set("stretchColour", colour(kStretchColour));
    program.set("restColour", colour(kRestColour));
    program.set("compressionColour", colour(kCompressionColour));
    program.set("tensionSpan", kTensionSpan);
    program.set("activationColours", std::array{colour(kActivationColours[0]), colour(kActivationColours[1]),
                                                colour(kActivationColours[2])});
}

}  // namespace sinew

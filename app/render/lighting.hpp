#pragma once

#include "app/render/display.hpp"
#include "app/render/gl.hpp"

namespace sinew {

inline constexpr int kShadowSide = 1536;
inline constexpr int kRimShadowSide = 768;
inline constexpr int kDraftShadowSide = 640;

/// The depths that a light sees. Shaders find them on the texture unit `unit`.
class ShadowMap {
public:
    ShadowMap(int side, GLenum unit);

    void bind() const;
    /// Clears it, and makes it what is drawn to.
    void begin() const;

private:
    int side_;
    GLenum unit_;
    GlObject depths_{GlObject::Kind::Texture};
    GlObject target_{GlObject::Kind::Framebuffer};
};

/// What every program is told of the camera and the lights, which turn with it.
struct Lighting {
    /// `stand` is the frame that the lights are placed in.
    Lighting(const Camera& camera, double aspect, const Quat& stand, const KeyLight& key);

    /// Aims the shadow map at what lies within `radius` of `centre`. What lies within `depth` casts shadows there [m].
    void aimShadows(const Vec3& centre, double radius, double depth);
    void use(const GlProgram& program) const;
    /// Only in a close view does light that leaks into a mouth or a nostril show.
    [[nodiscard]] bool hasRimShadows() const { return closeness > 0 && !isDraft; }

    Eigen::Matrix4f viewProjection;
    Vec3f eye;
    std::array<Vec3f, 3> directions;  ///< to the key, the fill and the rim
    std::array<Vec3f, 2> sheenDirections;
    Eigen::Matrix4f toShadow = Eigen::Matrix4f::Identity();
    Eigen::Matrix4f toRimShadow = Eigen::Matrix4f::Identity();
    bool isDraft = false;   ///< set it before the shadows are aimed
    float closeness = 0;    ///< 1 where the shadows are aimed at a face or less, and 0 for a whole body
    float shadowTexel = 0;  ///< [m]; 0 for no shadows
};

}  // namespace sinew

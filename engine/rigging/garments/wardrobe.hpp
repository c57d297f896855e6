/// A figure's loose cloth and hair: what is rigged once, and what its settings and maps make of that.
#pragma once

#include "engine/rigging/garments/cloth_proxy.hpp"
#include "engine/rigging/garments/hair_guides.hpp"
#include "engine/scene/garment_settings.hpp"

namespace sinew {

class ContactBody;
struct DrapeSystem;

struct Wardrobe {
    /// `bodySources` lists the character's points that `bodyMesh`, the surface that garments meet, is made of.
    Wardrobe(const Figure& figure, Groom strands, const TriangleMesh& bodyMesh, std::vector<int> bodySources);

    [[nodiscard]] bool isEmpty() const { return cloth.sources.empty() && hair.guides.empty() && groom.sizes.empty(); }
    /// Sets the `hold` map, by point of the character, on the points that it carries.
    void guessHolds(std::span<float> holds) const;

    Groom groom;
    ClothProxy cloth;
    HairGuides hair;
    float size;
    std::vector<int> bodyPoints;
    std::shared_ptr<const ContactBody> body;  ///< null if there is none
    /// The meshes of hair, with their edges as links. Its particles are `hairPoints`: the riders, and then their roots.
    std::shared_ptr<const DrapeSystem> hairMesh;
    std::vector<int> hairPoints;
    /// By particle: the character's point that carries its goal. Cloth comes first.
    std::vector<int> roots;
    std::vector<int> firstParticles;  ///< by guide
    std::vector<int> loosePoints;     ///< of the character: all that garments move
};

/// `holds` and `reaches` are the maps of those names.
[[nodiscard]] std::shared_ptr<const DrapeSystem> tailor(const Wardrobe& wardrobe, const GarmentSettings& settings,
                                                        std::span<const float> holds, std::span<const float> reaches);

}  // namespace sinew

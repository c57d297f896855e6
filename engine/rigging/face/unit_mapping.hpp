/// Which of a rig's shapes each action unit, viseme and emotion drives.
#pragma once

#include "engine/content/character.hpp"
#include "engine/content/face/facs.hpp"
#include "engine/content/face/shape_names.hpp"
#include "engine/core/error.hpp"
#include "engine/scene/face_scene.hpp"

namespace sinew {

struct ShapeLink {
    int shape;
    Eigen::Array2f gains;  ///< by Side; a shape that moves both sides takes half from each
};

class UnitMapping {
public:
    /// Of no shapes.
    UnitMapping() : links_(faceControls().size()) {}
    /// From the shapes' names, then `edits`. An edit that names a missing shape is left out, with a warning.
    UnitMapping(const Character& character, const std::map<std::string, NamedWeights>& edits, const Warn& warn);

    [[nodiscard]] std::span<const ShapeLink> links(int unit) const { return links_[unit]; }
    /// By shape. Units add up on a shape, but the jaw opens only as far as the widest asks.
    [[nodiscard]] std::vector<float> shapeWeights(const UnitWeights& units) const;
    /// Writes a unit's links as the edits that would give them.
    void spell(int unit, const Character& character, std::map<std::string, NamedWeights>& edits) const;

private:
    void edit(const UnitSide& target, const NamedWeights& shapes, const Character& character);

    std::vector<std::vector<ShapeLink>> links_;  ///< by unit
    std::vector<bool> opensJaw_;                 ///< by shape
};

[[nodiscard]] std::vector<ShapeName> shapeNames(std::span<const Shape> shapes);

/// Throws if the character has none of that name.
[[nodiscard]] int shapeNamed(const Character& character, const std::string& name);

/// At which its file shows it.
[[nodiscard]] inline float savedWeightOf(const Shape& shape) {
    return shape.parts.empty() ? 0 : shape.parts[0].savedWeight;
}

/// The shapes that `stem` names, as ShapeName::match() reads it.
[[nodiscard]] std::vector<ShapeLink> shapesNamed(std::span<const ShapeName> names, std::string_view stem);

}  // namespace sinew

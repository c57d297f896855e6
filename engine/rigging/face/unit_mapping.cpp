#include "engine/rigging/face/unit_mapping.hpp"

#include <set>

#include "engine/core/text.hpp"

namespace sinew {
namespace {

/// A shape that is named after two others corrects their sum, and stands for neither.
bool isCorrective(const ShapeName& name) {
    std::set<std::string> stems;
    for (const ActionUnit& unit : actionUnits())
        for (const auto& [stem, weight] : unit.arkit)
            if (name.contains(stem)) stems.insert(stem);
    return stems.size() > 1;
}

Eigen::Array2f gainsOf(std::optional<Side> side) {
    return side ? Vec2f::Unit(*side).array().eval() : Eigen::Array2f::Constant(0.5F).eval();
}

/// A rig that has a shape both whole and by side uses the sides.
std::vector<ShapeLink> linksOf(std::span<const ShapeName> names, const Recipe& recipe) {
    std::vector<ShapeLink> links;
    for (const auto& [stem, weight] : recipe) {
        std::vector<ShapeLink> whole;
        std::vector<ShapeLink> sided;
        for (int s = 0; s < count(names); ++s)
            if (const auto match = names[s].match(stem); match && !isCorrective(names[s]))
                (match->side ? sided : whole).push_back({s, weight * gainsOf(match->side)});
        std::ranges::copy(sided.empty() ? whole : sided, std::back_inserter(links));
    }
    return links;
}

int shapeIndex(const Character& character, const std::string& name) {
    return static_cast<int>(std::ranges::find(character.shapes, name, &Shape::name) - character.shapes.begin());
}

}  // namespace

std::vector<ShapeName> shapeNames(std::span<const Shape> shapes) {
    std::vector<ShapeName> names;
    names.reserve(shapes.size());
    for (const Shape& shape : shapes) names.emplace_back(shape.name);
    return names;
}

int shapeNamed(const Character& character, const std::string& name) {
    if (const int shape = shapeIndex(character, name); shape < count(character.shapes)) return shape;
    std::vector<std::string> names;
    for (const Shape& shape : character.shapes) names.push_back(shape.name);
    throw Error("{}: has no shape named \"{}\".{} `sinew info` lists its shapes.", character.source, name,
                didYouMean(name, names));
}

std::vector<ShapeLink> shapesNamed(std::span<const ShapeName> names, std::string_view stem) {
    return linksOf(names, {{std::string(stem), 1.0F}});
}

UnitMapping::UnitMapping(const Character& character, const std::map<std::string, NamedWeights>& edits,
                         const Warn& warn) {
    const std::vector<ShapeName> names = shapeNames(character.shapes);
    // ICT's set has ARKit's names, but splits the inner brows by side.
    const bool isIct = !shapesNamed(names, "browInnerUp_L").empty() && !shapesNamed(names, "mouthShrugUpper").empty();
    for (const ActionUnit& unit : faceControls()) {
        std::vector<Recipe> recipes{{{"au" + unit.id, 1.0F}}, isIct ? unit.ict : unit.arkit};
        recipes.insert(recipes.end(), unit.others.begin(), unit.others.end());
        // The first that the rig has in full, or else the first that it has a part of.
        const auto isWhole = [&](const Recipe& recipe) {
            return !recipe.empty() && std::ranges::none_of(recipe, [&](const auto& part) {
                return shapesNamed(names, part.first).empty();
            });
        };
        if (const auto whole = std::ranges::find_if(recipes, isWhole); whole != recipes.end())
            recipes = {Recipe(*whole)};
        std::vector<ShapeLink>& links = links_.emplace_back();
        for (const Recipe& recipe : recipes)
            if (links.empty()) links = linksOf(names, recipe);
    }
    // An emotion's units can blend and vary, so its own shape serves only a rig that lacks most of them.
    for (const Emotion& emotion : emotions()) {
        int balance = 0;
        for (int u = 0; u < count(actionUnits()); ++u)
            if (emotion.variants[0](0, u) > 0) balance += links_[u].empty() ? -1 : 1;
        if (balance > 0) links_[emotion.control].clear();
    }
    for (const ShapeName& name : names)
        opensJaw_.push_back(name.match("jawOpen") || name.match("mouthOpen") || name.match("au26") ||
                            name.match("au27"));

    std::vector<std::string> missing;
    for (const auto& [key, shapes] : edits) {
        const std::size_t missedBefore = missing.size();
        for (const auto& [name, weight] : shapes)
            if (shapeIndex(character, name) == count(names)) missing.push_back(name);
        if (missing.size() == missedBefore) edit(parseUnit(key), shapes, character);
    }
    if (missing.empty()) return;
    std::vector<std::string> known;
    for (const Shape& shape : character.shapes) known.push_back(shape.name);
    warn(fmt::format("{}: has no shape named \"{}\"{}, so the face's mapping is automatic for those units.{}",
                     character.source, excerpt(missing[0]),
                     missing.size() > 1 ? fmt::format(" or {} others", missing.size() - 1) : "",
                     didYouMean(missing[0], known)));
}

void UnitMapping::edit(const UnitSide& target, const NamedWeights& shapes, const Character& character) {
    std::vector<ShapeLink>& links = links_[target.unit];
    for (ShapeLink& link : links) link.gains *= target.side ? (1 - gainsOf(target.side)).eval() : Eigen::Array2f(0, 0);
    for (const auto& [name, weight] : shapes) {
        const int shape = shapeIndex(character, name);
        if (std::ranges::count(links, shape, &ShapeLink::shape) == 0) links.push_back({shape, {0, 0}});
        std::ranges::find(links, shape, &ShapeLink::shape)->gains +=
            static_cast<float>(weight) * gainsOf(target.side ? target.side : sideOfName(name));
    }
    std::erase_if(links, [](const ShapeLink& link) { return link.gains.isZero(0); });
}

void UnitMapping::spell(int unit, const Character& character, std::map<std::string, NamedWeights>& edits) const {
    const auto rounded = [](float gain) { return std::round(gain * 1e4) / 1e4; };
    const bool isPlain = std::ranges::all_of(links_[unit], [&](const ShapeLink& link) {
        return link.gains.isApprox(link.gains.sum() * gainsOf(sideOfName(character.shapes[link.shape].name)));
    });
    for (const std::optional<Side> side : {std::optional<Side>(), std::optional(kLeft), std::optional(kRight)}) {
        const std::string key = UnitSide{unit, side}.key();
        edits.erase(key);
        if (isPlain == side.has_value()) continue;
        NamedWeights& shapes = edits[key];
        for (const ShapeLink& link : links_[unit])
            if (const float gain = side ? link.gains[*side] : link.gains.sum(); gain != 0)
                shapes[character.shapes[link.shape].name] = rounded(gain);
    }
}

std::vector<float> UnitMapping::shapeWeights(const UnitWeights& units) const {
    std::vector<float> weights(opensJaw_.size(), 0.0F);
    std::vector<float> limits(opensJaw_.size(), 1.0F);  // a gain above 1 is a wish to overdrive the shape
    for (int u = 0; u < count(links_); ++u) {
        for (const auto& [shape, gains] : links_[u]) {
            const float weight = (gains * units.col(u)).sum();
            weights[shape] = opensJaw_[shape] ? std::max(weights[shape], weight) : weights[shape] + weight;
            limits[shape] = std::max(limits[shape], weight);
        }
    }
    for (int s = 0; s < count(weights); ++s) weights[s] = std::min(weights[s], limits[s]);
    return weights;
}

}  // namespace sinew

#include "engine/rigging/anatomy/saved_species.hpp"

#include "engine/core/error.hpp"
#include "engine/core/json_document.hpp"
#include "engine/core/text.hpp"

namespace sinew {
namespace {

constexpr int kSpeciesVersion = 1;
constexpr int kMostSpeciesMegabytes = 10;
constexpr int kNodeNumbers = 11;
constexpr int kMostFibres = 1000;

/// One section of a muscle, as a frame and a length.
struct Anchor {
    Anchor(const Anatomy& anatomy, int muscle, int section) {
        const Muscle& own = anatomy.muscles[muscle];
        const TubeSection& tube = anatomy.restSections[own.firstSection + section];
        frame = {frameFrom(tube.tangent.cast<double>(), tube.wideAxis.cast<double>()), tube.centre.cast<double>()};
        unit = std::sqrt(own.restVolume() / own.length(own.restPaths()));
        node = &anatomy.layouts[muscle].fibres[section / own.rows()][section % own.rows()];
    }

    Rigid frame;
    double unit;  ///< [m]
    const LayoutNode* node;
};

int muscleNamed(const Anatomy& anatomy, const std::string& name) {
    const auto found = std::ranges::find(anatomy.muscles, name, &Muscle::name);
    return found == anatomy.muscles.end() ? -1 : static_cast<int>(found - anatomy.muscles.begin());
}

/// The muscle and the section whose node costs least.
template <class Cost>
std::pair<int, int> cheapestNode(const Anatomy& anatomy, const Cost& cost) {
    std::tuple best(std::numeric_limits<double>::max(), 0, 0);
    for (int m = 0; m < count(anatomy.layouts); ++m)
        for (int section = 0; const Fibre& fibre : anatomy.layouts[m].fibres)
            for (const LayoutNode& node : fibre) best = std::min(best, {cost(node), m, section++});
    return {std::get<1>(best), std::get<2>(best)};
}

double influenceGap(std::span<const Influence> a, std::span<const Influence> b) {
    double shared = 0;
    for (const Influence& own : a)
        for (const Influence& other : b)
            if (own.joint == other.joint) shared += std::min(own.weight, other.weight);
    return 1 - shared;
}

/// "anchor carrier" and then the numbers, so that a muscle is a few dozen values of JSON.
Json nodeJson(const Anatomy& base, int twin, int section, const LayoutNode& node, double length) {
    const auto distance = [&](const LayoutNode& other) { return (other.position - node.position).norm() / length; };
    const auto [muscle, at] = twin >= 0 ? std::pair(twin, section) : cheapestNode(base, distance);
    const auto [carrier, carrierAt] = cheapestNode(base, [&](const LayoutNode& other) {
        return distance(other) + influenceGap(node.influences, other.influences);
    });
    const Anchor anchor(base, muscle, at);
    const Vec3 offset = anchor.frame.inverse() * node.position / anchor.unit;
    const Vec3 wide = anchor.frame.rotation.conjugate() * node.wideAxis;
    const Vec2 radii = node.radii / anchor.unit;
    return {
        base.muscles[muscle].name, base.muscles[carrier].name,
        fmt::format("{} {} {:.5f} {:.5f} {:.5f} {:.4f} {:.4f} {:.4f} {:.5f} {:.5f} {:.4f}", at, carrierAt, offset.x(),
                    offset.y(), offset.z(), wide.x(), wide.y(), wide.z(), radii.x(), radii.y(), node.belly)};
}

SavedSpecies::Node readSavedNode(const JsonValue& json) {
    const std::vector<JsonValue> fields = json.elements();
    const std::string text = fields.size() == 3 ? fields[2].text() : "";
    std::vector<double> n;
    for (const std::string_view word : split(text, " "))
        if (const auto number = parseNumber(word); number && std::abs(*number) < 1e4) n.push_back(*number);
    if (count(n) != kNodeNumbers || std::min(n[0], n[1]) < 0 || std::min(n[8], n[9]) <= 0)
        json.fail("is not a node of a muscle. Save the species again.");
    return {fields[0].text(), static_cast<int>(n[0]),      {n[2], n[3], n[4]}, {n[5], n[6], n[7]},
            {n[8], n[9]},     std::clamp(n[10], 0.0, 1.0), fields[1].text(),   static_cast<int>(n[1])};
}

int rowsOf(int fibres) { return fibres == 1 ? kBeamNodes : kSheetRows; }

/// The base's section that lies as far along and across that muscle as the saved one did. A later release may have
/// remodelled the muscle with other fibres.
std::optional<Anchor> savedAnchor(const Anatomy& base, const SavedSpecies& saved, const std::string& name,
                                  int section) {
    const int m = muscleNamed(base, name);
    if (m < 0) return std::nullopt;
    const Muscle& now = base.muscles[m];
    const int fibres = saved.fibreCounts.contains(name) ? saved.fibreCounts.at(name) : count(now.strands);
    const int rows = rowsOf(fibres);
    if (section >= fibres * rows) return std::nullopt;
    const auto rescaled = [](int index, int from, int to) {
        return static_cast<int>(std::lround((to - 1) * (from == 1 ? 0.5 : index / (from - 1.0))));
    };
    return Anchor(
        base, m,
        rescaled(section / rows, fibres, count(now.strands)) * now.rows() + rescaled(section % rows, rows, now.rows()));
}

std::optional<MuscleLayout> fitSaved(const Anatomy& base, const SavedSpecies& saved, const SavedSpecies::Part& part) {
    MuscleLayout layout{part.name, {}};
    if (const int twin = muscleNamed(base, part.name); twin >= 0) {
        layout.synergy = base.layouts[twin].synergy;
        layout.boundFibres = base.layouts[twin].boundFibres;
        layout.aponeurosis = base.layouts[twin].aponeurosis;
        if (part.fibres.size() == 1) layout.profile = base.layouts[twin].profile;
    }
    for (const std::vector<SavedSpecies::Node>& nodes : part.fibres) {
        Fibre& fibre = layout.fibres.emplace_back();
        for (const SavedSpecies::Node& node : nodes) {
            const std::optional<Anchor> anchor = savedAnchor(base, saved, node.anchor, node.section);
            const std::optional<Anchor> carrier = savedAnchor(base, saved, node.carrier, node.carrierSection);
            if (!anchor || !carrier) return std::nullopt;
            fibre.push_back({anchor->frame * Vec3(node.offset * anchor->unit), anchor->frame.rotation * node.wideAxis,
                             node.radii * anchor->unit, node.belly, carrier->node->influences});
        }
    }
    return layout;
}

}  // namespace

SavedSpecies readSavedSpecies(const Path& path) {
    const JsonDocument document(readText(path, kMostSpeciesMegabytes), path.string());
    const JsonValue root = document.root();
    const std::optional<JsonValue> version = root.find("sinew_species");
    if (!version) root.fail("is not a saved species. `sinew rig --save-species` writes one.");
    if (version->whole(1, 1'000'000) > kSpeciesVersion) version->fail("is from a newer Sinew. Use that.");
    root.allowOnly({"sinew_species", "base", "removed", "muscles", "base_fibres"});
    SavedSpecies saved{root.at("base").text(), {}, {}, {}};
    if (saved.base != "human" && saved.base != "quadruped" && saved.base != "plain")
        root.at("base").fail("give human, quadruped or plain.");
    for (const JsonValue& name : root.at("removed").elements()) saved.removed.push_back(name.text());
    if (const std::optional<JsonValue> counts = root.find("base_fibres"))
        for (const JsonValue& own : counts->members()) saved.fibreCounts[own.key()] = own.whole(1, kMostFibres);
    for (const JsonValue& muscle : root.at("muscles").members()) {
        saved.muscles.push_back({muscle.key(), {}});
        auto& fibres = saved.muscles.back().fibres;
        for (const JsonValue& fibre : muscle.elements()) {
            fibres.emplace_back();
            for (const JsonValue& node : fibre.elements()) fibres.back().push_back(readSavedNode(node));
        }
        const int rows = rowsOf(count(fibres));
        if (fibres.empty() || std::ranges::any_of(fibres, [&](const auto& fibre) { return count(fibre) != rows; }))
            muscle.fail(fmt::format("needs {} nodes in each fibre. Save the species again.", rows));
    }
    return saved;
}

std::string savedSpeciesText(const std::string& baseName, const Anatomy& base, const Anatomy& edited) {
    if (base.muscles.empty())
        throw Error("--save-species: the character has no anatomy to place yours against. Give --species plain.");
    Json json{{"sinew_species", kSpeciesVersion},
              {"base", baseName},
              {"removed", Json::array()},
              {"muscles", Json::object()}};
    for (const Muscle& muscle : base.muscles) {
        if (muscleNamed(edited, muscle.name) < 0) json["removed"].push_back(muscle.name);
        json["base_fibres"][muscle.name] = muscle.strands.size();
    }
    for (int m = 0; m < count(edited.muscles); ++m) {
        const Muscle& muscle = edited.muscles[m];
        int twin = muscleNamed(base, muscle.name);
        if (twin >= 0 && base.muscles[twin].sectionCount() != muscle.sectionCount()) twin = -1;
        Json fibres = Json::array();
        bool differs = twin < 0;
        for (int section = 0; const Fibre& fibre : edited.layouts[m].fibres) {
            fibres.push_back(Json::array());
            for (const LayoutNode& node : fibre) {
                differs = differs || Anchor(base, twin, section).node->position != node.position;
                fibres.back().push_back(nodeJson(base, twin, section++, node, muscle.length(muscle.restPaths())));
            }
        }
        if (differs) json["muscles"][muscle.name] = fibres;
    }
    return json.dump(1, ' ', false, Json::error_handler_t::replace) + "\n";
}

Anatomy withSavedSpecies(const Figure& figure, Anatomy base, const SavedSpecies& saved, double margin) {
    Anatomy anatomy;
    anatomy.leftOutMuscles = base.leftOutMuscles;
    anatomy.fitNotes = base.fitNotes;
    for (const MuscleLayout& layout : base.layouts)
        if (std::ranges::count(saved.removed, layout.name) +
                std::ranges::count(saved.muscles, layout.name, &SavedSpecies::Part::name) ==
            0)
            anatomy.add(figure, layout);
    std::vector<std::string> unplaced;
    for (const SavedSpecies::Part& part : saved.muscles) {
        if (std::optional<MuscleLayout> layout = fitSaved(base, saved, part)) {
            keepUnderSkin(figure.skin, margin, *layout);
            anatomy.add(figure, *std::move(layout));
        } else {
            unplaced.push_back(anatomy.leftOutMuscles.emplace_back(part.name));
        }
    }
    if (!unplaced.empty())
        anatomy.fitNotes.push_back(
            fmt::format("It lacks the muscles beside which these of the saved species lie, so they were left out: {}.",
                        joined(unplaced, ", ")));
    anatomy.bones = std::move(base.bones);
    return anatomy;
}

}  // namespace sinew

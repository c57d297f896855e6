#include "engine/content/species.hpp"

#include <nlohmann/json.hpp>

#include "engine/core/error.hpp"

namespace sinew {

namespace {

using SpeciesJson = nlohmann::json;

double metres(const SpeciesJson& millimetres) { return millimetres.get<double>() / 1000; }

Vec3 vectorAt(const SpeciesJson& row, int first) {
    return {metres(row.at(first)), metres(row.at(first + 1)), metres(row.at(first + 2))};
}

Vec3 directionOf(const SpeciesJson& row) {
    return {row.at(0).get<double>(), row.at(1).get<double>(), row.at(2).get<double>()};
}

/// Where the item that is named `name` lies in `items`. `kind` is for the error.
template <class Items, class NameOf = std::identity>
int numberNamed(const Items& items, const std::string& name, std::string_view kind, NameOf nameOf = {}) {
    const auto found = std::ranges::find(items, name, nameOf);
    if (found == items.end()) throw Error("there is no {} named \"{}\".", kind, name);
    return static_cast<int>(found - items.begin());
}

int segmentNamed(const Species& species, const SpeciesJson& name) {
    return numberNamed(species.segments, name, "segment", &Segment::name);
}

SlidingBone readSlidingBone(const SpeciesJson& json) {
    const SpeciesJson& elevations = json.at("over_elevation_degrees");
    return {json.at("upward_rotation_degrees").get<double>() * kDegree,
            Vec2(elevations.at(0).get<double>(), elevations.at(1).get<double>()) * kDegree,
            directionOf(json.at("normal")),
            directionOf(json.at("ribs_centre")),
            json.at("ribs_width_over_depth"),
            directionOf(json.at("inner_edge")),
            directionOf(json.at("lower_tip"))};
}

LimbChain readLimbChain(const SpeciesJson& json) {
    LimbChain limb{json.at("name"),
                   json.at("landmarks"),
                   json.at("regions"),
                   FootShape{},
                   SesamoidBone{},
                   json.value("root_width_from", ""),
                   json.at("root_twist_removed"),
                   json.at("twist_limit_degrees").get<double>() * kDegree};
    if (json.contains("hand"))
        limb.end = HandShape{directionOf(json["hand"].at("thumb_side"))};
    else
        limb.end = FootShape{json.at("foot").at("ball"), json["foot"].value("length_share", 1.0)};
    if (json.contains("sliding_bone"))
        limb.derivedBone = readSlidingBone(json["sliding_bone"]);
    else if (json.contains("slung_bone"))
        limb.derivedBone = SlungBone{json["slung_bone"].at("swing_share"), json["slung_bone"].at("sink_share")};
    else
        limb.derivedBone =
            SesamoidBone{json.at("sesamoid_bone").at("bend_share"), json["sesamoid_bone"].value("sink_share", 0.0),
                         json["sesamoid_bone"].value("roll_share", 0.0)};
    if (const auto root = json.find("buried"); root != json.end())
        limb.buried = {root->at("top"), root->at("outer"), root->at("width_share"), root->value("girdle", ""),
                       root->value("hoofed_drop", 0.0)};
    return limb;
}

Segment readSegment(const Species& species, const std::string& name, const SpeciesJson& json) {
    static const std::vector<std::string> kBindings{"pelvis", "spine",   "neck",  "head",   "jaw", "tail",
                                                    "girdle", "derived", "upper", "middle", "end", "digit"};
    Segment segment{name,
                    static_cast<Binding>(numberNamed(kBindings, json.at("binds"), "binding")),
                    {},
                    {},
                    json.value("held", false),
                    json.value("fat", 0.0) / 1000,
                    json.value("span", std::vector<std::string>())};
    const std::string region = json.at("region");
    if (segment.binding < Binding::Girdle) {
        if (region != "trunk") throw Error("\"{}\" binds to no limb, so its region must be \"trunk\".", name);
        return segment;
    }
    const auto limb = static_cast<LimbPair>(numberNamed(species.limbs, json.at("limb"), "limb", &LimbChain::name));
    segment.limb = limb;
    if (region != "trunk") segment.limbRegion = numberNamed(species.limbs[limb].regions, region, "region");
    return segment;
}

void readUprightTrunk(const SpeciesJson& json, Species& species) {
    species.sizeLandmarks = {json.at("size").at("from"), json["size"].at("to")};
    species.crown = json.at("trunk").at("crown");
    species.shoulderTop = json.at("trunk").value("shoulder_top", "");
    species.cheek = json.at("trunk").value("cheek", "");
    for (const SpeciesJson& cuts : json["trunk"].at("cuts"))
        species.trunk.push_back(
            {cuts.at("skin"), cuts.value("through_forelimbs", false), cuts.value("on_neck", false)});
}

LevelBody readLevelBody(const SpeciesJson& json) {
    const SpeciesJson& head = json.at("head");
    const SpeciesJson& cannons = json.at("hoofed_cannon_over_forearm");
    return {json.at("back"),
            head.at("base"),
            head.at("nose"),
            head.at("hinge"),
            head.at("chin"),
            json.at("tail"),
            Vec2(cannons.at(0).get<double>(), cannons.at(1).get<double>()),
            {}};
}

void readBodyPlan(const SpeciesJson& json, Species& species) {
    static const std::vector<std::string> kPairs{"fore", "hind"};
    if (json.contains("all_fours"))
        species.level = readLevelBody(json["all_fours"]);
    else
        readUprightTrunk(json, species);
    species.reliefScale = std::clamp(json.value("relief_scale", 1.0), 0.5, 4.0);
    if (json.contains("wall_depth")) species.wallDepth = std::max(json.at("wall_depth").get<double>(), 1.0) / 1000;
    if (json.contains("slack_depth")) species.slackDepth = std::max(json.at("slack_depth").get<double>(), 1.0) / 1000;
    for (const SpeciesJson& limb : json.at("limbs"))
        species.limbs.at(numberNamed(kPairs, limb.at("pair"), "pair of limbs")) = readLimbChain(limb);
    for (const auto& [name, segment] : json.at("segments").items())
        species.segments.push_back(readSegment(species, name, segment));
    if (!json.contains("fat")) return;
    const SpeciesJson& fat = json["fat"];
    species.fat = {fat.at("cuts"),
                   {metres(fat.at("waist").at(0)), metres(fat["waist"].at(1))},
                   fat.at("lean_girth"),
                   fat.at("front_share"),
                   fat.at("shares")};
}

/// The body plan names landmarks and cuts that the measurements must have.
void requireMeasurements(const Species& species) {
    const auto require = [](const auto& measured, const std::string& name, std::string_view key) {
        if (!measured.contains(name)) throw Error("\"{}\" is not among the \"{}\" of muscles.json.", name, key);
    };
    std::vector<std::string> names{species.sizeLandmarks[0], species.sizeLandmarks[1], species.crown};
    for (const std::string& name : {species.shoulderTop, species.cheek})
        if (!name.empty()) names.push_back(name);
    if (const std::optional<LevelBody>& level = species.level) {
        names = level->tail;
        names.insert(names.end(), {level->back, level->skullBase, level->nose, level->jawHinge, level->chin});
        for (const SkinRing& ring : level->rings) names.insert(names.end(), {ring.from, ring.to});
    }
    for (const Segment& segment : species.segments) names.insert(names.end(), segment.span.begin(), segment.span.end());
    for (const std::string& name : names) require(species.landmarks, name, "joints");
    for (const TrunkCuts& cuts : species.trunk) require(species.skin, cuts.skin, "skin");
    for (const LimbChain& limb : species.limbs) {
        for (const std::string& name : limb.landmarks) require(species.landmarks, name, "joints");
        if (const auto* foot = std::get_if<FootShape>(&limb.end)) require(species.landmarks, foot->ball, "joints");
        if (limb.buried) {
            for (const std::string& name : {limb.buried->top, limb.buried->outer})
                require(species.landmarks, name, "joints");
            continue;
        }
        for (const std::string& name : {limb.regions[0], limb.regions[1]}) require(species.skin, name, "skin");
        if (!limb.rootWidthFrom.empty()) require(species.skin, limb.rootWidthFrom, "skin");
    }
}

TemplateMuscle readMuscle(const Species& species, const SpeciesJson& json) {
    const bool slender = json.contains("belly");
    TemplateMuscle muscle{json.at("name"),
                          json.at("actions"),
                          {},
                          slender ? Vec2(json["belly"][0].get<double>(), json["belly"][1].get<double>()) : Vec2(0, 1),
                          json.value("hoofed_gain", 1.0),
                          json.value("fat", 0.0) / 1000,
                          json.value("wall", false),
                          json.value("cord", false),
                          json.value("ridge", 0.0),
                          json.value("draped", false),
                          json.value("bound", std::vector<int>()),
                          json.value("compartment", ""),
                          Vec2(json.value("aponeurosis", std::array{0.0, 0.0}).data())};
    for (const SpeciesJson& fibre : json.at("fibres")) {
        std::vector<TemplatePoint>& points = muscle.fibres.emplace_back();
        for (const SpeciesJson& row : fibre)
            points.push_back(
                {vectorAt(row, 0), slender ? Vec2(metres(row[3]), metres(row[4])) : Vec2::Constant(metres(row[3]) / 2),
                 slender ? vectorAt(row, 5).normalized() : Vec3::Zero(), segmentNamed(species, row.back())});
    }
    return muscle;
}

/// A rod of several points is a chain, and a plate of several is a fan about its first.
void readParts(const SpeciesJson& json, std::vector<SolidPart>& parts) {
    const bool carves = json.value("carves", false);
    const auto add = [&](SolidPart::Shape shape, const SpeciesJson& a, const SpeciesJson& b, const SpeciesJson& c) {
        parts.push_back({shape,
                         {vectorAt(a, 0).cast<float>(), vectorAt(b, 0).cast<float>(), vectorAt(c, 0).cast<float>()},
                         Vec3(metres(a[3]), metres(b[3]), metres(c[3])).cast<float>(),
                         carves});
    };
    const SpeciesJson rod = json.value("rod", SpeciesJson::array());
    for (std::size_t i = 1; i < rod.size(); ++i) {
        add(SolidPart::Shape::Rod, rod[i - 1], rod[i], rod[i]);
        parts.back().continues = i > 1;
    }
    const SpeciesJson plate = json.value("plate", SpeciesJson::array());
    for (std::size_t i = 2; i < plate.size(); ++i) add(SolidPart::Shape::Plate, plate[0], plate[i - 1], plate[i]);
    if (!json.contains("ellipsoid")) return;
    const SpeciesJson& row = json["ellipsoid"];
    add(SolidPart::Shape::Ellipsoid, row, row, row);
    parts.back().radii = vectorAt(row, 3).cast<float>();
}

TemplateBone readBone(const Species& species, const SpeciesJson& json) {
    TemplateBone bone{json.at("name"),
                      segmentNamed(species, json.at("segment")),
                      json.at("paired"),
                      static_cast<float>(metres(json.at("cell"))),
                      static_cast<float>(metres(json.at("blend"))),
                      {},
                      {}};
    for (const SpeciesJson& part : json.at("parts")) {
        const int first = count(bone.parts);
        readParts(part, bone.parts);
        for (int i = first, end = count(bone.parts); i < end && !bone.paired; ++i) {
            SolidPart mirrored = bone.parts[i];
            for (Vec3f& point : mirrored.points) point.x() = -point.x();
            if (mirrored.bounds().center() != bone.parts[i].bounds().center()) bone.parts.push_back(mirrored);
        }
    }
    for (const SpeciesJson& row : json.value("core", SpeciesJson::array()))
        bone.core.emplace_back(metres(row[0]), metres(row[1]), metres(row[2]), metres(row[3]));
    if (json.contains("feet")) bone.isHoofed = json["feet"] == "hooves";
    bone.isWall = json.value("wall", false);
    bone.ridge = json.value("ridge", 0.0);
    return bone;
}

SkinSection readSection(const SpeciesJson& row) {
    if (row.size() == 6) return {row[0].get<double>(), vectorAt(row, 1), metres(row[4]), metres(row[5])};
    return {metres(row[0]), {0, metres(row[0]), metres(row[1])}, metres(row[2]), metres(row[3])};
}

void readMeasurements(const SpeciesJson& json, Species& species) {
    for (const auto& [name, position] : json.at("joints").items()) species.landmarks[name] = vectorAt(position, 0);
    const SpeciesJson cuts = json.value("skin", SpeciesJson::object());
    for (const SpeciesJson& ring : json.value("rings", SpeciesJson::array())) {
        if (!species.level) throw Error("only a species on all fours has rings.");
        species.level->rings.push_back({ring.at("from"),
                                        ring.at("to"),
                                        ring.value("midline", false),
                                        ring.value("closed", false),
                                        vectorAt(ring.at("centre"), 0),
                                        {}});
        for (const SpeciesJson& row : ring.at("points")) species.level->rings.back().points.push_back(vectorAt(row, 0));
        if (ring.contains("beyond")) species.level->rings.back().beyond = vectorAt(ring.at("beyond"), 0).normalized();
    }
    for (const auto& [name, rows] : cuts.items())
        for (const SpeciesJson& row : rows) species.skin[name].push_back(readSection(row));
    for (const char* kind : {"slender", "flat"})
        for (const SpeciesJson& muscle : json.at(kind)) species.muscles.push_back(readMuscle(species, muscle));
}

}  // namespace

double shareOnLimb(const Species& species, const TemplateMuscle& muscle) {
    double onLimb = 0;
    int total = 0;
    for (const std::vector<TemplatePoint>& points : muscle.fibres) {
        for (const TemplatePoint& point : points) onLimb += species.segments[point.segment].limbRegion ? 1 : 0;
        total += count(points);
    }
    return onLimb / total;
}

Species parseSpecies(const std::string& folder, std::string_view plan, std::string_view muscles,
                     std::string_view bones) {
    Species species;
    std::string_view file = "species.json";
    try {
        readBodyPlan(SpeciesJson::parse(plan), species);
        file = "muscles.json";
        readMeasurements(SpeciesJson::parse(muscles), species);
        file = "bones.json";
        const SpeciesJson solids = SpeciesJson::parse(bones);
        for (const SpeciesJson& bone : solids.at("bones")) species.bones.push_back(readBone(species, bone));
        file = "species.json";
        requireMeasurements(species);
    } catch (const std::exception& error) {
        throw Error("{}/{}: {}", folder, file, error.what());
    }
    return species;
}

}  // namespace sinew

#include "engine/content/species.hpp"

#include <nlohmann/json.hpp>

namespace sinew {

std::string_view musclesAsset();
std::string_view bonesAsset();

namespace {

using Json = nlohmann::json;

double metres(const Json& millimetres) { return millimetres.get<double>() / 1000; }

Vec3 vectorAt(const Json& row, int first) {
    return {metres(row.at(first)), metres(row.at(first + 1)), metres(row.at(first + 2))};
}

Segment segmentNamed(const Json& name) {
    static const std::vector<std::string> kNames{"pelvis",   "lumbar",  "thorax",  "chest", "neck",   "head",
                                                 "clavicle", "scapula", "humerus", "ulna",  "radius", "hand",
                                                 "femur",    "patella", "tibia",   "foot",  "toes"};
    return static_cast<Segment>(std::ranges::find(kNames, name.get<std::string>()) - kNames.begin());
}

TemplateMuscle readMuscle(const Json& json) {
    const bool slender = json.contains("belly");
    TemplateMuscle muscle{json.at("name"),
                          json.at("actions"),
                          {},
                          slender ? Vec2(json["belly"][0].get<double>(), json["belly"][1].get<double>()) : Vec2(0, 1)};
    for (const Json& fibre : json.at("fibres")) {
        std::vector<TemplatePoint>& points = muscle.fibres.emplace_back();
        for (const Json& row : fibre)
            points.push_back({vectorAt(row, 0),
                              slender ? Vec2(metres(row[3]), metres(row[4])) : Vec2::Constant(metres(row[3]) / 2),
                              slender ? vectorAt(row, 5).normalized() : Vec3::Zero(), segmentNamed(row.back())});
    }
    return muscle;
}

/// A rod of several points is a chain, and a plate of several is a fan about its first.
void readParts(const Json& json, std::vector<SolidPart>& parts) {
    const bool carves = json.value("carves", false);
    const auto add = [&](SolidPart::Shape shape, const Json& a, const Json& b, const Json& c) {
        parts.push_back({shape,
                         {vectorAt(a, 0).cast<float>(), vectorAt(b, 0).cast<float>(), vectorAt(c, 0).cast<float>()},
                         Vec3(metres(a[3]), metres(b[3]), metres(c[3])).cast<float>(),
                         carves});
    };
    const Json rod = json.value("rod", Json::array());
    for (std::size_t i = 1; i < rod.size(); ++i) {
        add(SolidPart::Shape::Rod, rod[i - 1], rod[i], rod[i]);
        parts.back().continues = i > 1;
    }
    const Json plate = json.value("plate", Json::array());
    for (std::size_t i = 2; i < plate.size(); ++i) add(SolidPart::Shape::Plate, plate[0], plate[i - 1], plate[i]);
    if (!json.contains("ellipsoid")) return;
    const Json& row = json["ellipsoid"];
    add(SolidPart::Shape::Ellipsoid, row, row, row);
    parts.back().radii = vectorAt(row, 3).cast<float>();
}

TemplateBone readBone(const Json& json) {
    TemplateBone bone{json.at("name"),
                      segmentNamed(json.at("segment")),
                      json.at("paired"),
                      static_cast<float>(metres(json.at("cell"))),
                      static_cast<float>(metres(json.at("blend"))),
                      {},
                      {}};
    for (const Json& part : json.at("parts")) {
        const int first = count(bone.parts);
        readParts(part, bone.parts);
        for (int i = first, end = count(bone.parts); i < end && !bone.paired; ++i) {
            SolidPart mirrored = bone.parts[i];
            for (Vec3f& point : mirrored.points) point.x() = -point.x();
            if (mirrored.bounds().center() != bone.parts[i].bounds().center()) bone.parts.push_back(mirrored);
        }
    }
    for (const Json& row : json.value("core", Json::array()))
        bone.core.emplace_back(metres(row[0]), metres(row[1]), metres(row[2]), metres(row[3]));
    return bone;
}

SkinSection readSection(const Json& row) {
    if (row.size() == 6) return {row[0].get<double>(), vectorAt(row, 1), metres(row[4]), metres(row[5])};
    return {metres(row[0]), {0, metres(row[0]), metres(row[1])}, metres(row[2]), metres(row[3])};
}

AnatomyTemplate readTemplate() {
    AnatomyTemplate anatomy;
    const Json muscles = Json::parse(musclesAsset());
    for (const auto& [name, position] : muscles.at("joints").items()) anatomy.joints[name] = vectorAt(position, 0);
    for (const auto& [name, rows] : muscles.at("skin").items())
        for (const Json& row : rows) anatomy.skin[name].push_back(readSection(row));
    for (const char* kind : {"slender", "flat"})
        for (const Json& muscle : muscles.at(kind)) anatomy.muscles.push_back(readMuscle(muscle));
    const Json bones = Json::parse(bonesAsset());
    for (const Json& bone : bones.at("bones")) anatomy.bones.push_back(readBone(bone));
    return anatomy;
}

}  // namespace

const AnatomyTemplate& anatomyTemplate() {
    static const AnatomyTemplate kTemplate = readTemplate();
    return kTemplate;
}

}  // namespace sinew

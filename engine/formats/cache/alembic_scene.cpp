#include "engine/formats/cache/alembic_scene.hpp"

#include <map>
#include <numeric>

#include "engine/core/text.hpp"

namespace sinew {
namespace {

using Stored = StoredProperty;

/// An `extent` of 0 matches any.
std::optional<Stored> findValues(std::span<const Stored> members, std::string_view name, Stored::Type type,
                                 int extent) {
    for (const Stored& member : members)
        if (member.name == name && !member.isCompound && member.type == type &&
            (extent == 0 || member.extent == extent))
            return member;
    return std::nullopt;
}

std::vector<Stored> membersNamed(const AlembicInput& input, std::span<const Stored> members, std::string_view name) {
    const auto found = std::ranges::find(members, name, &Stored::name);
    return found == members.end() ? std::vector<Stored>() : input.members(*found);
}

bool isFrameRate(double rate) { return rate >= 0.1 && rate <= 10'000; }

/// It is stored as its values, or as a compound of values and indices.
std::optional<AlembicScene::Parameter> asCornerSet(const AlembicInput& input, const Stored& property) {
    const std::vector<Stored> members = property.isCompound ? input.members(property) : std::vector{property};
    const auto values = findValues(members, property.isCompound ? ".vals" : property.name, Stored::Float32, 0);
    if (!values) return std::nullopt;
    const std::string_view meaning = metadataValue(values->metadata, "interpretation");
    const bool isColour = (values->extent == 3 && meaning == "rgb") || (values->extent == 4 && meaning == "rgba");
    // Sinew's own tension colours are made afresh.
    if ((values->extent != 2 && !isColour) || property.name == "tension") return std::nullopt;
    const std::string_view name =
        property.name == "uv" ? metadataValue(property.metadata, "sourceName") : property.name;
    return AlembicScene::Parameter{std::string(name), *values, findValues(members, ".indices", Stored::Uint32, 1)};
}

/// Nothing if it does not fit the faces.
std::optional<CornerSet> readCornerSet(const AlembicInput& input, const AlembicScene::Parameter& stored, double time,
                                       std::span<const int> cornerPoints, std::int64_t pointCount) {
    const std::size_t width = stored.values.extent;
    CornerSet set{stored.name, width > 2, {}, {}};
    const std::vector<float> numbers = input.values<float>(stored.values, stored.values.sampleAt(time));
    for (std::size_t i = 0; i + width <= numbers.size(); i += width)
        std::copy_n(&numbers[i], width, set.values.emplace_back(Vec4f::Constant(set.isColour ? 1 : 0)).data());
    std::vector<int> indices;
    if (stored.indices) indices = input.values<int>(*stored.indices, stored.indices->sampleAt(time));
    if (indices.empty()) {
        indices.resize(set.values.size());
        std::iota(indices.begin(), indices.end(), 0);
    }
    const std::string_view scope = metadataValue(stored.values.metadata, "geoScope");
    if ((scope == "vtx" || scope == "var") && count(indices) == pointCount)
        for (const int point : cornerPoints) set.corners.push_back(indices[point]);
    else
        set.corners = std::move(indices);
    const bool fits =
        set.corners.size() == cornerPoints.size() &&
        std::ranges::all_of(set.corners, [&](int value) { return value >= 0 && value < count(set.values); }) &&
        std::ranges::all_of(set.values, [](const Vec4f& value) { return value.allFinite(); });
    return fits ? std::optional(std::move(set)) : std::nullopt;
}

}  // namespace

AlembicScene::AlembicScene(const Path& path) : input_(path) {
    for (StoredObject& object : input_.children(input_.top())) visit(std::move(object), -1, 0);
}

StoredObject AlembicScene::sourceOf(StoredObject object, int depth) const {
    if (metadataValue(object.metadata, "isInstance") != "1") return object;
    const std::optional<Stored> link = findValues(input_.properties(object), ".instanceSource", Stored::String, 0);
    if (!link || depth > kDeepestAlembic || input_.byteCount(*link, 0) > 100'000)
        input_.fail(fmt::format("the instance \"{}\" has no source, or is its own", excerpt(object.name)));
    const std::vector<char> text = input_.values<char>(*link, 0);
    const std::string path(text.begin(), std::ranges::find(text, '\0'));
    StoredObject source = input_.top();
    for (const std::string_view name : split(path, "/")) {
        const std::vector<StoredObject> children = input_.children(source);
        const auto found = std::ranges::find(children, name, &StoredObject::name);
        if (found == children.end()) input_.fail(fmt::format("the instanced \"{}\" is missing", excerpt(path)));
        source = sourceOf(*found, depth + 1);
    }
    return {object.name, source.metadata, source.group};
}

void AlembicScene::visit(StoredObject object, int parent, int depth) {
    if (depth >= kDeepestAlembic || count(nodes) == kMostAlembicObjects)
        throw Error("{}: has over {} objects, or is nested over {} deep. Export only the character.", input_.source(),
                    kMostAlembicObjects, kDeepestAlembic);
    object = sourceOf(std::move(object), 0);
    const std::string_view schema = metadataValue(object.metadata, "schema");
    if (schema.starts_with("AbcGeom_FaceSet")) {
        const auto faces =
            findValues(membersNamed(input_, input_.properties(object), ".faceset"), ".faces", Stored::Int32, 1);
        if (faces && !meshes.empty() && meshes.back().node == parent)
            meshes.back().faceSets.emplace_back(object.name, *faces);
        return;
    }
    const int index = count(nodes);
    Node& node = nodes.emplace_back();
    node.name = object.name;
    node.parent = parent;
    node.isHidden = parent >= 0 && nodes[parent].isHidden;
    const std::vector<Stored> properties = input_.properties(object);
    if (const auto visible = findValues(properties, "visible", Stored::Int8, 1);
        visible && visible->lastChange == 0 && input_.byteCount(*visible, 0) == 1)
        node.isHidden = node.isHidden || input_.values<char>(*visible, 0)[0] == 0;
    childCounts_.push_back(0);
    if (parent >= 0) ++childCounts_[parent];
    if (schema.starts_with("AbcGeom_Xform")) {
        const std::vector<Stored> members = membersNamed(input_, properties, ".xform");
        node.isTransform = true;
        node.values = findValues(members, ".vals", Stored::Float64, 0);
        node.inherits = findValues(members, ".inherits", Stored::Bool, 1);
        if (const auto operations = findValues(members, ".ops", Stored::Uint8, 0); operations && node.values) {
            if (input_.byteCount(*operations, 0) > 255) input_.fail("a transform has too many operations");
            node.operations = input_.values<std::uint8_t>(*operations, 0);
        }
    } else if (schema.starts_with("AbcGeom_PolyMesh") || schema.starts_with("AbcGeom_SubD")) {
        addMesh(membersNamed(input_, properties, ".geom"), schema.starts_with("AbcGeom_SubD"));
    } else if (schema.starts_with("AbcGeom_Camera")) {
        addCamera(membersNamed(input_, properties, ".geom"));
    } else if (schema.starts_with("AbcGeom_Curve")) {
        addCurves(membersNamed(input_, properties, ".geom"));
    }
    for (StoredObject& child : input_.children(object)) visit(std::move(child), index, depth + 1);
}

void AlembicScene::addMesh(const std::vector<Stored>& members, bool isSubdivision) {
    const auto points = findValues(members, "P", Stored::Float32, 3);
    const auto faceSizes = findValues(members, ".faceCounts", Stored::Int32, 1);
    const auto corners = findValues(members, ".faceIndices", Stored::Int32, 1);
    if (!points || !faceSizes || !corners) return;  // a layer's overrides, or a mesh that was never sampled
    Mesh mesh{count(nodes) - 1, isSubdivision, *points, *faceSizes, *corners, {}, {}, {}};
    const std::vector<Stored> extras = membersNamed(input_, members, ".arbGeomParams");
    for (const char* name : {"Pref", "rest"})
        if (!mesh.restPoints) mesh.restPoints = findValues(extras, name, Stored::Float32, 3);
    std::vector<Stored> candidates = extras;
    if (const auto uvs = std::ranges::find(members, "uv", &Stored::name); uvs != members.end())
        candidates.insert(candidates.begin(), *uvs);
    for (const Stored& candidate : candidates)
        if (std::optional<Parameter> set = asCornerSet(input_, candidate)) mesh.sets.push_back(*std::move(set));
    meshes.push_back(std::move(mesh));
}

void AlembicScene::addCurves(const std::vector<Stored>& members) {
    const auto points = findValues(members, "P", Stored::Float32, 3);
    const auto sizes = findValues(members, "nVertices", Stored::Int32, 1);
    if (!points || !sizes) return;
    Mesh own{count(nodes) - 1,
             false,
             *points,
             *sizes,
             *sizes,
             findValues(membersNamed(input_, members, ".arbGeomParams"), "Pref", Stored::Float32, 3),
             {},
             {}};
    if (const auto widths = findValues(members, "width", Stored::Float32, 1))
        own.sets.push_back({"width", *widths, {}});
    curves.push_back(std::move(own));
}

void AlembicScene::addCamera(const std::vector<Stored>& members) {
    constexpr std::uint64_t kMostBytes = 10'000;
    const auto core = findValues(members, ".core", Stored::Float64, 16);
    if (!core) return;
    Camera camera{count(nodes) - 1, *core, {}, findValues(members, ".filmBackChannels", Stored::Float64, 0)};
    if (const auto operations = findValues(members, ".filmBackOps", Stored::String, 0);
        operations && camera.filmValues) {
        if (input_.byteCount(*operations, 0) > kMostBytes) input_.fail("a camera's film back has too many operations");
        const std::vector<char> text = input_.values<char>(*operations, 0);
        for (const std::string_view name : split({text.data(), text.size()}, std::string(1, '\0')))
            camera.filmOperations.emplace_back(name);
    }
    cameras.push_back(std::move(camera));
}

/// In half widths of the film. Maya's fit of the film to a resolution is left out, since the file has no resolution.
Eigen::Affine2d AlembicScene::filmTransform(const Camera& camera, double time) const {
    Eigen::Affine2d whole = Eigen::Affine2d::Identity();
    if (!camera.filmValues || camera.filmOperations.empty()) return whole;
    const int sample = camera.filmValues->sampleAt(time);
    if (input_.byteCount(*camera.filmValues, sample) > camera.filmOperations.size() * 9 * sizeof(double))
        input_.fail("a camera's film back has too many values");
    const std::vector<double> values = input_.values<double>(*camera.filmValues, sample);
    for (std::size_t used = 0; const std::string& operation : camera.filmOperations) {
        const std::size_t needed = operation.starts_with('m') ? 9 : 2;
        if (used + needed > values.size()) input_.fail("a camera's film back is not valid");
        const double* own = &values[used];
        used += needed;
        if (operation.find("filmFit") == 1) continue;
        if (operation.starts_with('s')) whole.scale(Vec2(own));
        if (operation.starts_with('t')) whole.translate(Vec2(own));
        if (operation.starts_with('m')) whole = whole * Eigen::Affine2d(Mat3(own));  // row vectors, stored row by row
    }
    if (!whole.linear().isDiagonal(1e-9))
        throw Error("{}: its camera's film back is turned or skewed. Roll the camera itself.", input_.source());
    return whole;
}

CameraSample AlembicScene::sampleOf(const Camera& camera, double time) const {
    enum { kFocalLength, kWidth, kOffsetAcross, kHeight, kOffsetUp, kSqueeze };  // the first in mm, the film in cm
    const int sample = camera.core.sampleAt(time);
    if (input_.byteCount(camera.core, sample) != 16 * sizeof(double)) input_.fail("a camera's lens is not valid");
    const std::vector<double> core = input_.values<double>(camera.core, sample);
    const double halfFilm = core[kWidth] / 2;
    const Eigen::Affine2d film = filmTransform(camera, time);
    const Vec2 halfSizes = film.linear() * Vec2(core[kSqueeze], core[kHeight] / core[kWidth]);
    const Vec2 centre = film.translation() + Vec2(core[kSqueeze] * core[kOffsetAcross], core[kOffsetUp]) / halfFilm;
    const double toUnitDistance = 10 * halfFilm / core[kFocalLength];
    const Eigen::Affine3d world = worldTransforms(time)[camera.node];
    return {{frameFrom(world.linear().col(0), world.linear().col(1)), world.translation()},
            toUnitDistance * halfSizes.x(),
            halfSizes.x() / halfSizes.y(),
            toUnitDistance * centre};
}

void AlembicScene::requireMeshes() const {
    if (meshes.empty())
        throw Error("{}: holds no mesh; it may be a layer over another archive. Give one with the geometry.",
                    input_.source());
}

std::string AlembicScene::pathOf(int node) const {
    return node < 0 ? "" : pathOf(nodes[node].parent) + "/" + nodes[node].name;
}

std::string AlembicScene::nameOf(const Mesh& mesh) const {
    const Node& shape = nodes[mesh.node];
    if (shape.parent < 0) return shape.name;
    const std::string& above = nodes[shape.parent].name;
    return childCounts_[shape.parent] == 1 || shape.name == above + "Shape" ? above : shape.name;
}

std::vector<const Stored*> AlembicScene::sampledProperties() const {
    std::vector<const Stored*> properties;
    properties.reserve(meshes.size());
    for (const Mesh& mesh : meshes) properties.push_back(&mesh.points);
    for (const Camera& camera : cameras) {
        properties.push_back(&camera.core);
        if (camera.filmValues) properties.push_back(&*camera.filmValues);
    }
    for (const Node& node : nodes)
        if (node.values) properties.push_back(&*node.values);
    return properties;
}

std::vector<double> AlembicScene::times() const {
    std::map<const TimeSampling*, int> lengths;
    const std::vector<const Stored*> properties = sampledProperties();
    for (const Stored* property : properties)
        if (property->samples > 1)
            lengths[property->sampling] = std::max(lengths[property->sampling], property->samples);
    if (lengths.empty()) return {properties.empty() ? 0 : properties[0]->sampling->at(0)};
    std::vector<double> all;
    for (const auto& [sampling, samples] : lengths) {
        if (count(all) + samples > kMostCacheSamples)
            throw Error("{}: has over {} samples. Split the shot.", input_.source(), kMostCacheSamples);
        for (int i = 0; i < samples; ++i) all.push_back(sampling->at(i));
    }
    std::ranges::sort(all);
    all.erase(std::unique(all.begin(), all.end(), [](double a, double b) { return b - a < 1e-5; }), all.end());
    return all;
}

std::optional<double> AlembicScene::declaredRate() const {
    for (const char* key : {"_ai_DCC_FPS", "FramesPerTimeUnit"})
        if (const double rate = parseNumber(metadataValue(input_.top().metadata, key)).value_or(0); isFrameRate(rate))
            return usualFrameRate(rate);
    return std::nullopt;
}

double AlembicScene::sampleRate() const {
    for (const Stored* property : sampledProperties())
        if (property->sampling != input_.samplings().data() && isFrameRate(1 / property->sampling->cycle))
            return usualFrameRate(1 / property->sampling->cycle);
    return 24;
}

double AlembicScene::fps() const { return declaredRate().value_or(likelyFrameRate(sampleRate())); }

std::vector<double> AlembicScene::frames() const {
    std::vector<double> all = times();
    for (const double rate = fps(); double& frame : all) {
        frame *= rate;
        // A rate of 23.976 is a millionth short of 24000/1001.
        if (std::abs(frame - std::round(frame)) < std::min(1e-4 + 2e-6 * std::abs(frame), 0.03))
            frame = std::round(frame);
    }
    return all;
}

Eigen::Affine3d AlembicScene::localTransform(const Node& node, double time) const {
    Eigen::Affine3d local = Eigen::Affine3d::Identity();
    if (node.operations.empty()) return local;
    if (input_.byteCount(*node.values, node.values->sampleAt(time)) > 255 * 16 * sizeof(double))
        input_.fail("a transform has too many values");
    const std::vector<double> values = input_.values<double>(*node.values, node.values->sampleAt(time));
    std::size_t used = 0;
    for (const std::uint8_t operation : node.operations) {
        constexpr std::array<std::size_t, 7> kValueCounts{3, 3, 4, 16, 1, 1, 1};
        const unsigned kind = operation >> 4U;
        if (kind >= kValueCounts.size() || used + kValueCounts[kind] > values.size())
            input_.fail(fmt::format("the transform \"{}\" is not valid", excerpt(node.name)));
        const double* own = &values[used];
        used += kValueCounts[kind];
        if (kind == 0) local.scale(Vec3(own));
        if (kind == 1) local.translate(Vec3(own));
        if (kind == 2) local.rotate(fromRotationVector(Vec3(own).normalized() * own[3] * kDegree));
        if (kind == 3) local = local * Eigen::Affine3d(Eigen::Matrix4d(own));  // row vectors, stored row by row
        if (kind >= 4) local.rotate(fromRotationVector(Vec3::Unit(kind - 4) * own[0] * kDegree));
    }
    return local;
}

std::vector<Eigen::Affine3d> AlembicScene::worldTransforms(double time) const {
    std::vector<Eigen::Affine3d> world;
    world.reserve(nodes.size());
    for (const Node& node : nodes) {
        bool inherits = node.parent >= 0;
        if (const int sample = node.inherits ? node.inherits->sampleAt(time) : 0; inherits && node.inherits)
            inherits =
                input_.byteCount(*node.inherits, sample) != 1 || input_.values<char>(*node.inherits, sample)[0] != 0;
        world.push_back(inherits ? world[node.parent] * localTransform(node, time) : localTransform(node, time));
        if (!(world.back().affine().array().abs() < 1e15).all())
            input_.fail(fmt::format("the transform \"{}\" is not a number", excerpt(node.name)));
    }
    return world;
}

std::int64_t AlembicScene::pointCount(const Mesh& mesh, int sample) const {
    const auto points = static_cast<std::int64_t>(input_.byteCount(mesh.points, sample) / sizeof(Vec3f));
    if (points > kMostCachePoints)
        throw Error("{}: has over {} points. Use a lighter model.", input_.source(), kMostCachePoints);
    return points;
}

std::vector<Vec3f> AlembicScene::points(const Mesh& mesh, double time) const {
    const Stored& stored = mesh.points;
    const int sample = stored.sampling->before(time, stored.samples);
    const int next = std::min(sample + 1, stored.samples - 1);
    const double from = stored.sampling->at(sample);
    const double span = stored.sampling->at(next) - from;
    if (pointCount(mesh, sample) != pointCount(mesh, next) || time - from < 1e-5 || span <= 0)
        return input_.values<Vec3f>(stored, stored.sampleAt(time));
    std::vector<Vec3f> own = input_.values<Vec3f>(stored, sample);
    const std::vector<Vec3f> later = input_.values<Vec3f>(stored, next);
    for (int p = 0; p < count(own); ++p) own[p] = mix(own[p], later[p], static_cast<float>((time - from) / span));
    return own;
}

std::vector<Vec3f> AlembicScene::restPoints(const Mesh& mesh) const {
    const bool fits = mesh.restPoints && input_.byteCount(*mesh.restPoints, 0) == pointCount(mesh, 0) * sizeof(Vec3f);
    return input_.values<Vec3f>(fits ? *mesh.restPoints : mesh.points, 0);
}

Polygons AlembicScene::polygons(const Mesh& mesh, double time, bool isMirrored, const Warn& warn) const {
    Polygons own{input_.values<int>(mesh.faceSizes, mesh.faceSizes.sampleAt(time)),
                 input_.values<int>(mesh.corners, mesh.corners.sampleAt(time)),
                 {},
                 {}};
    const std::int64_t total = pointCount(mesh, mesh.points.sampleAt(time));
    if (std::ranges::any_of(own.faceSizes, [](int size) { return size < 0; }) ||
        std::accumulate(own.faceSizes.begin(), own.faceSizes.end(), std::int64_t{0}) != count(own.cornerPoints) ||
        std::ranges::any_of(own.cornerPoints, [&](int point) { return point < 0 || point >= total; }))
        input_.fail(fmt::format("the faces of \"{}\" do not fit its points", excerpt(nameOf(mesh))));
    for (const Parameter& stored : mesh.sets) {
        std::optional<CornerSet> set = readCornerSet(input_, stored, time, own.cornerPoints, total);
        if (set)
            own.addSet(*std::move(set));
        else
            warn(fmt::format("{}: the {} of \"{}\" do not fit its faces, and are left out.", input_.source(),
                             stored.values.extent == 2 ? "UVs" : "colours", nameOf(mesh)));
    }
    if (!isMirrored) own.reverse();
    return own;
}

}  // namespace sinew

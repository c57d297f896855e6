#include "app/render/drawings.hpp"

#include "engine/animation/collider_motion.hpp"
#include "engine/output/bake/anatomy_stretch.hpp"
#include "engine/output/bake/muscle_meshes.hpp"

namespace sinew {
namespace {

template <class Owner>
std::vector<const TriangleMesh*> meshesOf(const std::vector<Owner>& owners, TriangleMesh Owner::*mesh) {
    std::vector<const TriangleMesh*> meshes;
    meshes.reserve(owners.size());
    for (const Owner& owner : owners) meshes.push_back(&(owner.*mesh));
    return meshes;
}

std::vector<Vec3f> muscleTags(const Anatomy& anatomy) {
    std::vector<Vec3f> tags;
    for (int m = 0; m < count(anatomy.surfaces); ++m) {
        const MuscleSurface& surface = anatomy.surfaces[m];
        for (int p = 0; const Vec2f& fibre : surface.fibreCoordinates)
            tags.emplace_back(fibre.x(), surface.isFilm() ? surface.opacities[p++] : fibre.y(), m);
    }
    return tags;
}

std::vector<Vec3f> boneTags(const Anatomy& anatomy) {
    std::vector<Vec3f> tags;
    for (int b = 0; b < count(anatomy.bones); ++b)
        tags.resize(tags.size() + anatomy.bones[b].mesh.points.size(), Vec3f(0, 0, static_cast<float>(b)));
    return tags;
}

}  // namespace

float lengthRatio(const Anatomy& anatomy, int muscle, const Frame& frame) {
    const Muscle& own = anatomy.muscles[muscle];
    const auto lengthIn = [&](const std::vector<TubeSection>& sections) {
        float length = 0;
        for (int s = 1; s < own.sectionCount(); ++s)
            if (s % own.rows() != 0)
                length += (sections[own.firstSection + s].centre - sections[own.firstSection + s - 1].centre).norm();
        return length;
    };
    return lengthIn(frame.sections) / lengthIn(anatomy.restSections);
}

MeshBatch::MeshBatch(std::span<const TriangleMesh* const> meshes, const std::vector<Vec3f>& tags) {
    std::vector<Triangle> triangles;
    std::vector<std::vector<Vec3f>> points;
    for (int first = 0; const TriangleMesh* mesh : meshes) {
        for (const Triangle& t : mesh->triangles) triangles.push_back({first + t[0], first + t[1], first + t[2]});
        first += count(points.emplace_back(mesh->points));
        firstTriangles_.push_back(count(triangles));
    }
    triangles_.fill(triangles);
    tags_.fill(tags);
    move(meshes, points);
    glBindVertexArray(attributes_);
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, triangles_);
    for (GLuint location = 0; const GlBuffer* buffer : {&positions_, &normals_, &tags_}) {
        glBindBuffer(GL_ARRAY_BUFFER, *buffer);
        glVertexAttribPointer(location, 3, GL_FLOAT, GL_FALSE, 0, nullptr);
        glEnableVertexAttribArray(location++);
    }
}

void MeshBatch::move(std::span<const TriangleMesh* const> meshes, std::span<const std::vector<Vec3f>> points) const {
    std::vector<Vec3f> positions;
    std::vector<Vec3f> normals;
    for (int m = 0; m < count(meshes); ++m) {
        std::ranges::copy(points[m], std::back_inserter(positions));
        std::ranges::copy(pointNormals(points[m], meshes[m]->triangles), std::back_inserter(normals));
    }
    positions_.fill(positions);
    normals_.fill(normals);
}

void MeshBatch::draw() const {
    glBindVertexArray(attributes_);
    drawTriangles(0, firstTriangles_.back());
}

void MeshBatch::draw(const std::vector<bool>& kinds, bool kind) const {
    glBindVertexArray(attributes_);
    for (int first = 0, end = 0; first < count(kinds); first = end) {
        while (end < count(kinds) && kinds[end] == kinds[first]) ++end;
        if (kinds[first] == kind) drawTriangles(firstTriangles_[first], firstTriangles_[end] - firstTriangles_[first]);
    }
}

MuscleDrawing::MuscleDrawing(const Anatomy& anatomy)
    : batch_(meshesOf(anatomy.surfaces, &MuscleSurface::rest), muscleTags(anatomy)) {
    for (const MuscleSurface& surface : anatomy.surfaces) isFascia_.push_back(surface.isFilm());
}

void MuscleDrawing::pose(const Model& model, const Frame& frame, const Display& display) const {
    const Body& body = *model.body;
    const bool isSolo = display.solo && !display.selectedMuscles.empty();
    std::vector<Vec4f> states(frame.activations.size());
    for (int m = 0; m < count(states); ++m) {
        const bool isSelected = std::ranges::count(display.selectedMuscles, m) > 0;
        states[m] = Vec4f(frame.activations[m], isSelected && !isSolo ? 1 : 0, isSolo && !isSelected ? 1 : 0,
                          lengthRatio(body.anatomy, m, frame));
    }
    batch_.move(meshesOf(body.anatomy.surfaces, &MuscleSurface::rest), muscleMeshes(model, frame));
    states_.fill(states);
}

void MuscleDrawing::draw() const {
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 2, states_);
    batch_.draw(isFascia_, false);
}

void MuscleDrawing::drawFasciae() const {
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 2, states_);
    batch_.draw(isFascia_, true);
}

BoneDrawing::BoneDrawing(const Anatomy& anatomy) : batch_(meshesOf(anatomy.bones, &Bone::mesh), boneTags(anatomy)) {}

void BoneDrawing::pose(const Model& model, const Frame& frame) const {
    const AnatomyStretch stretch(model, frame, model.timeOf(frame.number));
    std::vector<Eigen::Matrix4f> placements(frame.bones.size());
    for (int b = 0; b < count(placements); ++b) placements[b] = stretch.bonePlacement(b).matrix().cast<float>();
    placements_.fill(placements);
}

void BoneDrawing::draw() const {
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 3, placements_);
    batch_.draw();
}

void ColliderDrawing::pose(const Model& model, const Frame& frame) {
    std::vector<const TriangleMesh*> meshes;
    std::vector<std::vector<Vec3f>> points;
    std::vector<Vec3f> tags;
    for (const auto& collider : model.colliders) {
        meshes.push_back(&collider->rest.mesh());
        points.push_back(collider->pointsAt ? collider->pointsAt(model.timeOf(frame.number)) : meshes.back()->points);
        for (Vec3f& point : points.back()) point -= frame.origin.cast<float>();
        tags.resize(tags.size() + points.back().size(), Vec3f::Zero());
    }
    if (colliders_ != model.colliders) {
        colliders_ = model.colliders;
        batch_.emplace(meshes, tags);
    }
    if (batch_) batch_->move(meshes, points);
}

void ColliderDrawing::draw() const {
    if (batch_) batch_->draw();
}

}  // namespace sinew

#include "app/render/drawings.hpp"

#include "engine/sim/muscle_meshes.hpp"

namespace sinew {
namespace {

// As shaders/skin.vert reads them.
struct SkinPoint {
    Vec4f position, normal, strain;
};
struct SkinFace {
    Eigen::Vector4i points;
    Vec4f colour;
    std::array<Vec4f, 3> uvs;
    std::array<Mat2f, 3> fromPoint;
    Mat2f uvPerMetre;
};

/// A grey skin is a file's default material, or one that is meant to be textured.
Vec4f faceColour(const Body& body, int triangle) {
    const Character& character = body.shown.character;
    const TriangleOrigin& origin = character.triangleOrigins[triangle];
    const Vec3f& colour = character.materials[character.meshes[origin.mesh].faceMaterials[origin.face]].colour;
    if (!body.shown.isSkin[character.surface.triangles[triangle][0]]) return {colour.x(), colour.y(), colour.z(), 0};
    return colour.maxCoeff() - colour.minCoeff() < 0.05F ? Vec4f(0.56F, 0.33F, 0.23F, 1) : Vec4f(colour.homogeneous());
}

template <class Owner>
std::vector<const TriangleMesh*> meshesOf(const std::vector<Owner>& owners, TriangleMesh Owner::*mesh) {
    std::vector<const TriangleMesh*> meshes;
    meshes.reserve(owners.size());
    for (const Owner& owner : owners) meshes.push_back(&(owner.*mesh));
    return meshes;
}

std::vector<Vec3f> muscleTags(const Anatomy& anatomy) {
    std::vector<Vec3f> tags;
    for (int m = 0; m < count(anatomy.surfaces); ++m)
        for (const Vec2f& fibre : anatomy.surfaces[m].fibreCoordinates) tags.emplace_back(fibre.x(), fibre.y(), m);
    return tags;
}

std::vector<Vec3f> boneTags(const Anatomy& anatomy) {
    std::vector<Vec3f> tags;
    for (int b = 0; b < count(anatomy.bones); ++b)
        tags.resize(tags.size() + anatomy.bones[b].mesh.points.size(), Vec3f(0, 0, static_cast<float>(b)));
    return tags;
}

}  // namespace

SkinDrawing::SkinDrawing(const Body& body) : faceCount_(count(body.shown.character.surface.triangles)) {
    const Character& character = body.shown.character;
    std::vector<SkinFace> faces(faceCount_);
    for (int t = 0; t < faceCount_; ++t) {
        const Triangle& points = character.surface.triangles[t];
        const bool hasPores = character.hasUvs(t) && body.shown.isSkin[points[0]];
        const UvChart chart = body.shown.tension.chart(
            t, hasPores ? character.uvsOf(t) : std::array<Vec2f, 3>{Vec2f::Zero(), Vec2f::Zero(), Vec2f::Zero()});
        faces[t] = {{points[0], points[1], points[2], 0}, faceColour(body, t), {}, chart.fromPoint, chart.uvPerMetre};
        for (int corner = 0; corner < 3; ++corner) faces[t].uvs[corner] << chart.uvs[corner], 0, 0;
    }
    faces_.fill(faces);
}

void SkinDrawing::pose(const Body& body, const Frame& frame) const {
    const std::vector<Vec3f> normals = pointNormals(frame.shown(), body.shown.character.surface.triangles);
    const std::vector<Strain> strains = body.shown.tension.pointStrains(frame.shown());
    std::vector<SkinPoint> points(frame.shown().size());
    for (int p = 0; p < count(points); ++p)
        points[p] = {frame.shown()[p].homogeneous(), normals[p].homogeneous(), strains[p].homogeneous()};
    points_.fill(points);
}

void SkinDrawing::draw() const {
    glBindVertexArray(noAttributes_);
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, points_);
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 1, faces_);
    glDrawArrays(GL_TRIANGLES, 0, 3 * faceCount_);
}

MeshBatch::MeshBatch(std::span<const TriangleMesh* const> meshes, const std::vector<Vec3f>& tags) {
    std::vector<Triangle> triangles;
    std::vector<std::vector<Vec3f>> points;
    for (int first = 0; const TriangleMesh* mesh : meshes) {
        for (const Triangle& t : mesh->triangles) triangles.push_back({first + t[0], first + t[1], first + t[2]});
        first += count(points.emplace_back(mesh->points));
    }
    triangleCount_ = count(triangles);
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
    glDrawElements(GL_TRIANGLES, 3 * triangleCount_, GL_UNSIGNED_INT, nullptr);
}

MuscleDrawing::MuscleDrawing(const Anatomy& anatomy)
    : batch_(meshesOf(anatomy.surfaces, &MuscleSurface::rest), muscleTags(anatomy)) {}

void MuscleDrawing::pose(const Body& body, const Frame& frame, int selected) const {
    std::vector<Vec2f> states(frame.activations.size());
    for (int m = 0; m < count(states); ++m) states[m] = {frame.activations[m], m == selected ? 1 : 0};
    batch_.move(meshesOf(body.anatomy.surfaces, &MuscleSurface::rest), muscleMeshes(body, frame));
    states_.fill(states);
}

void MuscleDrawing::draw() const {
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 2, states_);
    batch_.draw();
}

BoneDrawing::BoneDrawing(const Anatomy& anatomy) : batch_(meshesOf(anatomy.bones, &Bone::mesh), boneTags(anatomy)) {}

void BoneDrawing::pose(const Frame& frame) const {
    std::vector<Eigen::Matrix4f> placements;
    for (const Rigid& bone : frame.bones)
        placements.emplace_back((Eigen::Translation3d(bone.translation) * bone.rotation).matrix().cast<float>());
    placements_.fill(placements);
}

void BoneDrawing::draw() const {
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 3, placements_);
    batch_.draw();
}

}  // namespace sinew

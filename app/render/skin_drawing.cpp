#include "app/render/skin_drawing.hpp"

#include "engine/output/maps/uv_layout.hpp"

namespace sinew {
namespace {

// As shaders/skin.vert reads them.
struct SkinPoint {
    Vec4f position, normal;
};
struct SkinFace {
    Eigen::Vector4i points;
    Vec4f colour;
    std::array<Vec2f, 3> uvs;
    float metresPerUv;
    Mat2f uvPerMetre;
    Vec4f reliefPatch;
};
static_assert(sizeof(SkinFace) == 96);

/// A grey skin is a file's default material, or one that is meant to be textured.
Vec4f faceColour(const Vec3f& colour, bool isSkin) {
    if (!isSkin) return {colour.x(), colour.y(), colour.z(), 0};
    return colour.maxCoeff() - colour.minCoeff() < 0.05F ? Vec4f(0.53F, 0.31F, 0.22F, 1) : Vec4f(colour.homogeneous());
}

/// A bit for each corner whose far edge is not one of its polygon's.
int innerEdges(const Character& character, int triangle) {
    const TriangleOrigin& origin = character.triangleOrigins[triangle];
    const int sides = character.meshes[origin.mesh].polygons.faceSizes[origin.face];
    int bits = 0;
    for (int c = 0; c < 3; ++c)
        if (const int apart = std::abs(origin.corners[(c + 1) % 3] - origin.corners[(c + 2) % 3]);
            apart != 1 && apart != sides - 1)
            bits |= 1 << c;
    return bits;
}

/// A triangle without UVs gets a chart of its own, with no scale, so that its tension can still be shown.
std::vector<ChartedTriangle> chartEveryTriangle(const RenderSurface& shown) {
    const Character& character = shown.character;
    std::vector<ChartedTriangle> charts =
        chartMeshes(character, shown.tension, std::vector(character.meshes.size(), true));
    std::vector<bool> isCharted(character.surface.triangles.size(), false);
    int island = 0;
    for (const ChartedTriangle& chart : charts) {
        isCharted[chart.triangle] = true;
        island = std::max(island, chart.island + 1);
    }
    for (int t = 0; t < count(isCharted); ++t) {
        if (isCharted[t]) continue;
        UvChart chart = shown.tension.chart(t, {Vec2f::Zero(), Vec2f::UnitX(), Vec2f::UnitY()});
        // A face that takes one colour from a palette has UVs, and no area there.
        if (character.hasUvs(t)) chart.uvs = character.uvsOf(t);
        charts.push_back({character.surface.triangles[t], chart, t, island});
    }
    return charts;
}

}  // namespace

SkinDrawing::SkinDrawing(const RenderSurface& surface) : charts_(chartEveryTriangle(surface)) {
    const Character& character = surface.character;
    const auto batchOf = [&](const ChartedTriangle& triangle) {
        const TriangleOrigin& origin = character.triangleOrigins[triangle.triangle];
        return SkinBatch{character.meshes[origin.mesh].faceMaterials[origin.face],
                         character.hasUvs(triangle.triangle) ? std::max(tileOf(triangle.chart), 1001) : 0,
                         surface.isSkin[triangle.points[0]]};
    };
    std::ranges::stable_sort(charts_, {}, [&](const ChartedTriangle& triangle) { return batchOf(triangle).key(); });
    std::vector<SkinFace> faces;
    std::vector<Triangle> triangles;
    for (const ChartedTriangle& triangle : charts_) {
        if (const SkinBatch own = batchOf(triangle); batches_.empty() || batches_.back().key() != own.key())
            batches_.push_back(own);
        SkinBatch& batch = batches_.back();
        if (const int mesh = character.triangleOrigins[triangle.triangle].mesh;
            runs_.empty() || runs_.back().batch != count(batches_) - 1 || runs_.back().mesh != mesh)
            runs_.push_back({count(batches_) - 1, mesh, count(faces)});
        ++runs_.back().size;
        if (triangle.metresPerUv > 0) batch.metresPerUv += (triangle.metresPerUv - batch.metresPerUv) / ++batch.size;
        const Triangle& points = triangles.emplace_back(triangle.points);
        faces.push_back({{points[0], points[1], points[2], innerEdges(character, triangle.triangle)},
                         faceColour(character.materials[batch.material].colour, batch.isSkin),
                         triangle.chart.uvs,
                         batch.isSkin ? triangle.metresPerUv : 0,
                         triangle.chart.uvPerMetre,
                         ReliefTexture::patchOf(surface, triangle.triangle)});
    }
    faces_.fill(faces);
    triangles_.fill(triangles);
    glBindVertexArray(positions_);
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, triangles_);
    glBindBuffer(GL_ARRAY_BUFFER, points_);
    glVertexAttribPointer(0, 3, GL_FLOAT, GL_FALSE, sizeof(SkinPoint), nullptr);
    glEnableVertexAttribArray(0);
}

void SkinDrawing::hide(const RenderSurface& surface, const std::set<std::string>& meshes) {
    for (MeshRun& run : runs_) run.isShown = !meshes.contains(surface.character.meshes[run.mesh].name);
}

void SkinDrawing::pose(const RenderSurface& surface, const Frame& frame, const std::vector<Vec4f>* paint) const {
    const std::vector<Vec3f> normals = pointNormals(frame.shown(), surface.character.surface.triangles);
    std::vector<SkinPoint> points(frame.shown().size());
    for (int p = 0; p < count(points); ++p) points[p] = {frame.shown()[p].homogeneous(), normals[p].homogeneous()};
    points_.fill(points);
    relief_.update(surface, frame);
    strains_.fill(cornerStrains(surface.tension, charts_, frame.shown()));
    paint_.fill(paint != nullptr && paint->size() == points.size() ? *paint : std::vector(1, Vec4f(Vec4f::Zero())));
}

void SkinDrawing::draw(const std::function<void(int)>& prepare) const {
    glBindVertexArray(noAttributes_);
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, points_);
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 1, faces_);
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 4, strains_);
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 5, paint_);
    for (const MeshRun& run : runs_) {
        if (!run.isShown) continue;
        prepare(run.batch);
        glDrawArrays(GL_TRIANGLES, 3 * run.first, 3 * run.size);
    }
}

void SkinDrawing::drawPositions() const {
    glBindVertexArray(positions_);
    for (const MeshRun& run : runs_)
        if (run.isShown)
            glDrawElements(GL_TRIANGLES, 3 * run.size, GL_UNSIGNED_INT,
                           // NOLINTNEXTLINE(performance-no-int-to-ptr): OpenGL takes the offset as a pointer
                           reinterpret_cast<const void*>(run.first * sizeof(Triangle)));
}

}  // namespace sinew

#include "engine/core/text.hpp"
#include "engine/rigging/roles/followers.hpp"
#include "engine/rigging/skinning/skinning.hpp"
#include "tests/support/dressed_measures.hpp"
#include "tests/support/shots.hpp"

namespace sinew::test {
namespace {

/// An open tube about the X axis [m], skinned across an elbow at x = 0.3.
struct TubeMesh {
    const char* name;
    float from, to;
    float radius;
    int rings = 40, sides = 32;
    float height = 0;
};

Character limbOfTubes(const std::vector<TubeMesh>& tubes) {
    Character limb;
    limb.source = "limb";
    for (int j = 0; j < 3; ++j)
        limb.skeleton.push_back({fmt::format("j{}", j), j - 1, {.translation = {0.3 * j, 0, 0}}});
    for (const TubeMesh& tube : tubes) {
        Mesh& mesh = limb.meshes.emplace_back();
        mesh.name = tube.name;
        for (int ring = 0; ring <= tube.rings; ++ring) {
            const float x = mix(tube.from, tube.to, static_cast<float>(ring) / static_cast<float>(tube.rings));
            const float lower = smoothstep(0.22F, 0.38F, x);
            for (int side = 0; side < tube.sides; ++side) {
                const auto angle = static_cast<float>(2 * kPi * side / tube.sides);
                mesh.surfacePoints.push_back(count(limb.surface.points));
                limb.surface.points.emplace_back(x, tube.height + tube.radius * std::cos(angle),
                                                 tube.radius * std::sin(angle));
                limb.weights.push(tidyInfluences({{0, 1 - lower}, {1, lower}}));
                if (ring == tube.rings) continue;
                const int own = ring * tube.sides + side;
                const int next = ring * tube.sides + (side + 1) % tube.sides;
                mesh.polygons.faceSizes.push_back(4);
                for (const int p : {own, next, next + tube.sides, own + tube.sides})
                    mesh.polygons.cornerPoints.push_back(p);
            }
        }
    }
    limb.triangulate();
    return limb;
}

std::vector<RoleAssignment> assigned(const Assignments& pairs) {
    std::vector<RoleAssignment> roles;
    for (const auto& [pattern, role] : pairs) assignRole(roles, pattern, role, "--role");
    return roles;
}

std::string meshRoles(const Character& character, std::span<const MeshPiece> pieces) {
    std::vector<std::string> roles;
    roles.reserve(character.meshes.size());
    for (int m = 0; m < count(character.meshes); ++m) roles.push_back(nameOf(roleOfMesh(pieces, m)));
    return joined(roles, " ");
}

/// A limb of tubes with its elbow bent, whose skin a test moves by hand.
struct BentLimb {
    explicit BentLimb(const std::vector<TubeMesh>& tubes, const Assignments& roles = {})
        : limb(limbOfTubes(tubes)), pieces(findPieces(limb, {}, assigned(roles))), followers(limb, pieces, 1) {
        const Rigid bend = Rigid::about(limb.skeleton[1].position(), fromRotationVector({0, 0, 0.8}));
        pose = {Rigid(), bend, bend};
        for (int p = 0; p < limb.weights.size(); ++p)
            plain.emplace_back(
                skinLinearly(pose, limb.weights[p], limb.surface.points[p].cast<double>()).cast<float>());
    }

    /// The first mesh swings aside by 50 mm, and ripples by 8.
    [[nodiscard]] std::vector<Vec3f> wobbled(float phase = 0) const {
        std::vector<Vec3f> points = plain;
        const std::vector<Vec3f> normals = pointNormals(plain, limb.surface.triangles);
        for (const int p : limb.meshes[0].surfacePoints) {
            const float x = limb.surface.points[p].x();
            points[p] +=
                0.05F * std::sin(8 * x + phase) * Vec3f::UnitZ() + 0.008F * std::sin(70 * x + phase) * normals[p];
        }
        return points;
    }
    [[nodiscard]] std::vector<Vec3f> followed(std::vector<Vec3f> points, double blend = 1) const {
        followers.move(limb, pose, Vec3::Zero(), std::vector(points.size(), Vec3f(Vec3f::Zero())), blend, points);
        return points;
    }
    [[nodiscard]] float departure(const std::vector<Vec3f>& points, int mesh) const {
        float farthest = 0;
        for (const int p : limb.meshes[mesh].surfacePoints)
            farthest = std::max(farthest, (points[p] - plain[p]).norm());
        return farthest;
    }

    Character limb;
    std::vector<MeshPiece> pieces;
    Followers followers;
    Pose pose;
    std::vector<Vec3f> plain;
};

constexpr TubeMesh kBareTube{"a", 0, 0.6F, 0.05F};
constexpr TubeMesh kSleeveTube{"b", 0.05F, 0.55F, 0.054F, 13, 20};

TEST_CASE("roles are guessed from what the bones see first, whatever the names and sizes") {
    const auto guess = [](const std::vector<TubeMesh>& tubes) {
        const Character limb = limbOfTubes(tubes);
        return meshRoles(limb, findPieces(limb, {}, {}));
    };
    CHECK(guess({{"body", 0, 0.6F, 0.09F}, {"shirt", 0, 0.6F, 0.05F}}) == "follow skin");
    CHECK(guess({{"sleeve", 0, 0.4F, 0.06F}, {"wrist", 0.38F, 0.6F, 0.04F}}) == "skin skin");
    CHECK(guess({kBareTube, {"band", 0.1F, 0.12F, 0.052F}, {"staff", 0.45F, 0.6F, 0.01F, 4, 8, 0.2F}}) ==
          "skin follow rigid");
    CHECK(guess({{"hairy_arm", 0, 0.6F, 0.05F}, {"Hair", 0.2F, 0.4F, 0.06F}}) == "skin hair");
}

TEST_CASE("a small piece that bends under a wrist is skin if a finger carries it, and not if a prop's joints do") {
    const auto guess = [](std::initializer_list<const char*> chains) {
        Character limb = limbOfTubes({kBareTube, {"piece", 0.62F, 0.66F, 0.004F, 8, 8}});
        for (double y = 0; const char* chain : chains) {
            for (int k = 0; k < 3; ++k)
                limb.skeleton.push_back({fmt::format("{}{}", chain, k + 1),
                                         k == 0 ? 2 : count(limb.skeleton) - 1,
                                         {.translation = {0.62 + 0.02 * k, y, 0}}});
            y += 0.02;
        }
        Weights weights;
        for (int p = 0; const Vec3f& point : limb.surface.points) {
            const float outer = smoothstep(0.63F, 0.65F, point.x());
            const std::vector<Influence> onChain = tidyInfluences({{3, 1 - outer}, {4, outer}});
            weights.push(point.x() > 0.61F ? std::span(onChain) : std::span<const Influence>(limb.weights[p]));
            ++p;
        }
        limb.weights = weights;
        Tetrapod arm;
        arm.arms[kLeft] = {.upper = 0, .middle = 1, .end = 2};
        return meshRoles(limb, findPieces(limb, arm, {}));
    };
    CHECK(guess({"Index", "Thumb", "Middle", "Ring"}) == "skin skin");
    CHECK(guess({"Tassel", "Thumb", "Index", "Middle", "Ring"}) == "skin follow");
    CHECK(guess({"Tassel"}) == "skin follow");
}

TEST_CASE("roles are assigned by pattern or piece, the later wins, and a mistake is named") {
    const Character limb = limbOfTubes({kBareTube, kSleeveTube});
    const auto with = [&](const Assignments& roles) { return meshRoles(limb, findPieces(limb, {}, assigned(roles))); };
    CHECK(with({{"*", "rigid"}, {"b", "Skin"}}) == "rigid skin");
    CHECK(with({{"b#1", "cloth"}}) == "skin cloth");
    CHECK(with({{"a", "ignore"}}) == "ignore skin");
    CHECK_MENTIONS(errorOf([&] { (void)with({{"*", "follow"}}); }), "without skin");
    CHECK_MENTIONS(errorOf([&] { (void)with({{"b#2", "follow"}}); }), "no mesh or piece named \"b#2\"");
    CHECK_MENTIONS(errorOf([&] { (void)with({{"b", "folow"}}); }), "Did you mean \"follow\"?");
}

TEST_CASE("a coarse sleeve stays outside flesh that wobbles by 50 mm, and a far hoop is left alone") {
    const BentLimb arm({kBareTube, kSleeveTube, {"hoop", 0.2F, 0.4F, 0.2F, 4}});
    const SkinShowing showing(arm.limb.surface, skinTrianglesOf(arm.pieces));
    for (const float phase : {0.0F, 1.0F, 2.0F, 4.0F}) {
        const std::vector<Vec3f> points = arm.followed(arm.wobbled(phase));
        CHECK(showing.in(arm.wobbled(phase)) > 50);
        CHECK(showing.in(points) == 0);
        CHECK(arm.departure(points, 2) < 1e-6);
        CHECK(arm.departure(points, 0) == arm.departure(arm.wobbled(phase), 0));
    }
    CHECK(farthestApart(arm.followed(arm.plain), arm.plain) < 1e-6);
}

TEST_CASE("a rigid sleeve keeps its shape, and an ignored one its skinning") {
    const BentLimb ignored({kBareTube, kSleeveTube}, {{"b", "ignore"}});
    CHECK(ignored.departure(ignored.followed(ignored.wobbled()), 1) < 1e-6);
    const BentLimb rigid({kBareTube, kSleeveTube}, {{"b", "rigid"}});
    const std::vector<Vec3f> points = rigid.followed(rigid.wobbled());
    const std::vector<Vec3f>& rest = rigid.limb.surface.points;
    for (const int p : rigid.limb.meshes[1].surfacePoints)
        REQUIRE(std::abs((points[p] - points.back()).norm() - (rest[p] - rest.back()).norm()) < 1e-6);
    CHECK(rigid.departure(points, 1) > 0.02);
    CHECK(rigid.departure(rigid.followed(rigid.plain, 0), 1) < 1e-6);
}

TEST_CASE("the seam between two pieces of skin stays shut when only one of them wobbles") {
    const BentLimb arm({{"a", 0, 0.4F, 0.05F}, {"b", 0.4001F, 0.6F, 0.05F}});
    const std::vector<Vec3f> points = arm.followed(arm.wobbled(1));
    const int first = arm.limb.meshes[1].surfacePoints[0];
    const int sides = kBareTube.sides;
    CHECK(farthestApart(std::span(points).subspan(first - sides, sides), std::span(points).subspan(first, sides)) <
          3e-4);
    CHECK(arm.departure(points, 1) > 0.03);
    CHECK((points.back() - arm.plain.back()).norm() < 1e-6);
}

DATA_TEST_CASE("the figures' meshes get the roles that they were made for") {
    for (const auto& [file, roles] : Assignments{{"dressed.fbx", "skin follow follow follow"},
                                                 {"avatar_in_pieces.glb", "skin skin skin skin"},
                                                 {"sintel.glb", "follow hair skin follow"}}) {
        const Figure& figure = bodyOf(data("figures/" + file))->figure;
        CHECK(meshRoles(figure.character, figure.pieces) == roles);
    }
}

DATA_TEST_CASE("a finger that was modelled apart is skin and gets its bones, and a buckle on a boot is not") {
    const BodyPtr body = bodyOf(data("figures/sintel.glb"));
    const Figure& figure = body->figure;
    int fingers = 0;
    int buckles = 0;
    for (const MeshPiece& piece : figure.pieces) {
        if (piece.area > 0.01F) continue;
        const Vec3f& point = figure.character.surface.points[figure.character.surface.triangles[piece.triangles[0]][0]];
        fingers += static_cast<int>(std::abs(point.x()) > 0.7F && piece.role == MeshRole::Skin);
        buckles += static_cast<int>(point.y() < 0.1F && piece.role == MeshRole::Follow);
    }
    CHECK(fingers == 2);
    CHECK(buckles == 4);
    CHECK(body->anatomy.fitNotes.empty());
}

/// A few frames from the middle of a clip, simulated or plainly skinned.
const std::vector<Frame>& excerptOf(const BodyPtr& body, const std::string& clip, const std::string& blend) {
    static std::map<std::tuple<BodyPtr, std::string, std::string>, std::vector<Frame>> played;
    std::vector<Frame>& frames = played[{body, clip, blend}];
    if (!frames.empty()) return frames;
    const auto model = modelOf(body, motionOf(*body, data("motion/" + clip + ".bvh")),
                               {{"skin.blend", blend}, {"solver.preroll", blend == "0" ? "0.1" : "0.3"}});
    Simulator simulator(model);
    for (const int start : {model->shot().last / 3, 2 * model->shot().last / 3})
        for (int number = start; number < start + 2; ++number) frames.push_back(simulator.simulate(number));
    return frames;
}

DATA_TEST_CASE("no more skin shows through the figures' clothes than under plain skinning") {
    for (const std::string file : {"dressed.fbx", "sintel.glb", "rocketbox.fbx"}) {
        const BodyPtr body = bodyOf(data("figures/" + file));
        const SkinShowing showing(body->character().surface, body->figure.skinTriangles);
        for (const std::string clip : {"boxing", "accad_crouch"}) {
            int simulated = 0;
            int plain = 0;
            for (const Frame& frame : excerptOf(body, clip, "1")) simulated += showing.in(frame.skin);
            for (const Frame& frame : excerptOf(body, clip, "0")) plain += showing.in(frame.skin);
            INFO(file, " ", clip);
            CHECK(simulated <= plain);
        }
    }
}

DATA_TEST_CASE("a body moves the same dressed or naked") {
    for (const std::string clip : {"boxing", "accad_crouch"}) {
        const std::vector<Frame>& naked = excerptOf(bodyOf(data("figures/fighter.fbx")), clip, "1");
        const std::vector<Frame>& dressed = excerptOf(bodyOf(data("figures/dressed.fbx")), clip, "1");
        for (int f = 0; f < count(naked); ++f)
            CHECK(farthestApart(naked[f].skin, dressed[f].skin, naked[f].origin - dressed[f].origin) < 1e-3);
    }
}

DATA_TEST_CASE("calves in strapped boots are not shredded") {
    const BodyPtr body = bodyOf(data("figures/sintel.glb"));
    // Her chest slopes far back to her shoulders.
    for (const char* name : {"trapezius_lower_l", "rhomboids_r", "infraspinatus_l"})
        CHECK(std::ranges::count(body->muscleNames, name) == 1);
    const TriangleMesh& rest = body->character().surface;
    for (const std::string clip : {"boxing", "accad_crouch"}) {
        const std::vector<Frame>& simulated = excerptOf(body, clip, "1");
        const std::vector<Frame>& plain = excerptOf(body, clip, "0");
        float whole = 0;
        float turnedOver = 0;
        for (int f = 0; f < count(plain); ++f) {
            for (const Triangle& t : rest.triangles) {
                if (const float height = rest.points[t[0]].y(); height < 0.15F || height > 0.45F) continue;
                const auto areaIn = [&](const Frame& frame) -> Vec3f {
                    return (frame.skin[t[1]] - frame.skin[t[0]]).cross(frame.skin[t[2]] - frame.skin[t[0]]);
                };
                whole += areaIn(plain[f]).norm();
                if (areaIn(simulated[f]).dot(areaIn(plain[f])) < 0) turnedOver += areaIn(simulated[f]).norm();
            }
        }
        INFO(clip);
        CHECK(turnedOver / whole < 0.002);
    }
}

DATA_TEST_CASE("the seams of figures in pieces open no wider than under plain skinning") {
    for (const std::string file : {"avatar_in_pieces.glb", "sintel.glb"}) {
        const BodyPtr body = bodyOf(data("figures/" + file));
        const Figure& figure = body->figure;
        const std::vector<Vec3f>& rest = figure.character.surface.points;
        std::vector<std::pair<int, WrapPlace>> seams;
        const std::vector<int> shells = connectedPieces(figure.neighbours);
        const Ragged<int> fans = pointTriangles(count(rest), figure.character.surface.triangles);
        const auto isOnOpenEdge = [&](int p) { return figure.neighbours[p].size() > fans[p].size(); };
        for (const MeshPiece& piece : figure.pieces) {
            if (piece.role != MeshRole::Skin) continue;
            const TriangleTree tree(subMesh(figure.character.surface, piece.triangles));
            for (int p = 0; p < count(rest); ++p)
                if (const auto hit = tree.nearestWithin(rest[p], 0.008F);
                    hit && figure.isSkin[p] && isOnOpenEdge(p) && shells[p] != piece.shell)
                    seams.emplace_back(p, WrapPlace{tree.mesh().triangles[hit->triangle], hit->weights, Vec3f::Zero()});
        }
        REQUIRE(seams.size() > 50);
        for (const std::string clip : {"boxing", "accad_crouch"}) {
            const std::vector<Frame>& simulated = excerptOf(body, clip, "1");
            const std::vector<Frame>& plain = excerptOf(body, clip, "0");
            float opening = 0;
            for (int f = 0; f < count(plain); ++f)
                for (const auto& [p, place] : seams)
                    opening = std::max(opening, (simulated[f].skin[p] - place.of(simulated[f].skin)).norm() -
                                                    (plain[f].skin[p] - place.of(plain[f].skin)).norm());
            INFO(file, " ", clip);
            CHECK(opening < 0.002);
        }
    }
}

}  // namespace
}  // namespace sinew::test

#include "engine/formats/fbx/fbx_take.hpp"

#include <fmt/core.h>

#include <map>

#include "engine/core/text.hpp"
#include "engine/formats/fbx/fbx_camera.hpp"
#include "engine/formats/fbx/fbx_curve.hpp"
#include "engine/formats/fbx/fbx_transform.hpp"

namespace sinew {
namespace {

/// A property's curves on one layer. One that holds a single number uses the first.
struct CurveNode {
    Vec3 unkeyed;
    std::array<std::shared_ptr<const FbxCurve>, 3> curves = {};

    [[nodiscard]] Vec3 at(double time) const {
        Vec3 value = unkeyed;
        for (int axis = 0; axis < 3; ++axis)
            if (curves[axis]) value[axis] = curves[axis]->at(time);
        return value;
    }
};

struct AnimationLayer {
    enum Mode : std::int64_t { kAdditive, kOverride, kBlended };

    std::int64_t mode;
    bool composesRotations;  ///< as whole rotations, and not angle by angle
    bool multipliesScales;
    CurveNode percent;

    /// `property` is FbxTransform's, or else -1.
    [[nodiscard]] Vec3 blend(const Vec3& below, const Vec3& own, double time, int property,
                             const FbxTransform* model) const {
        if (mode != kAdditive && mode != kBlended) return own;
        const double weight = std::clamp(percent.at(time)[0] / 100, 0.0, 1.0);
        const double kept = mode == kAdditive ? 1 : 1 - weight;
        if (property == FbxTransform::kScaling && multipliesScales) {
            const auto power = [](const Vec3& scale, double exponent) -> Vec3 {
                return exponent == 0 ? Vec3::Ones() : Vec3(scale.array().abs().pow(exponent) * scale.array().sign());
            };
            return power(below, kept).cwiseProduct(power(own, weight));
        }
        if (property != FbxTransform::kRotation || !composesRotations) return kept * below + weight * own;
        const Quat from = model->rotationOf(below);
        return model->anglesOf(
            from.slerp(weight, mode == kAdditive ? from * model->rotationOf(own) : model->rotationOf(own)));
    }
};

struct LayeredKeys {
    int layer;
    int property;
    CurveNode node;
};

struct KeyedModel {
    FbxTransform saved;
    std::vector<LayeredKeys> keys = {};  ///< by rising layer
};

struct AnimationStack {
    std::vector<AnimationLayer> layers;
    std::map<int, KeyedModel> models;                  ///< by node
    std::map<int, std::vector<LayeredKeys>> channels;  ///< likewise, in percent

    void evaluate(double time, AssetPose& pose) const {
        for (const auto& [node, model] : models) {
            FbxTransform transform = model.saved;
            for (const auto& [layer, property, curves] : model.keys)
                transform.values[property] =
                    layers[layer].blend(transform.values[property], curves.at(time), time, property, &transform);
            pose.nodes[node] = transform.local();
        }
        for (const auto& [channel, keys] : channels) {
            double& weight = pose.weights[channel];
            for (const LayeredKeys& own : keys)
                weight =
                    layers[own.layer].blend(Vec3::Constant(100 * weight), own.node.at(time), time, -1, nullptr)[0] /
                    100;
        }
    }
};

/// Of a shape or a lens, or -1.
int keyedChannelOf(const FbxObject& target, std::string_view property) {
    if (target.kind() == "Deformer" && property == "DeformPercent") return target.number;
    return target.kind() == "NodeAttribute" && target.number >= 0 ? lensChannel(target, property) : -1;
}

class StackReader {
public:
    StackReader(FbxScene& scene, const FbxObject& source) : scene_(scene) {
        take.name = source.name;
        const std::vector<const FbxObject*> layers = source.childrenOf("AnimationLayer");
        const auto isSolo = [](const FbxObject* layer) { return layer->whole("Solo", 0) != 0; };
        const bool hasSolo = std::ranges::any_of(layers, isSolo);
        for (const FbxObject* layer : layers)
            if (layer == layers[0] || (layer->whole("Mute", 0) == 0 && (!hasSolo || isSolo(layer)))) readLayer(*layer);
        for (const std::string_view span : {"Reference", "Local"}) {
            const double start = source.real(fmt::format("{}Start", span), 0) / scene.ticksPerSecond;
            const double stop = source.real(fmt::format("{}Stop", span), 0) / scene.ticksPerSecond;
            if (stop > start) range_ = {start, stop};
        }
        if (range_.first <= range_.second) std::tie(take.start, take.end) = range_;
        if (!hasKeys_) return;
        for (const auto& model : stack_->models) take.keyedNodes.push_back(model.first);
        for (const auto& channel : stack_->channels) take.keyedChannels.push_back(channel.first);
        take.evaluate = [stack = stack_](double time, AssetPose& pose) { stack->evaluate(time, pose); };
    }

    AssetTake take;

private:
    CurveNode readCurveNode(const FbxObject& source, const Vec3& saved) {
        constexpr std::array<std::string_view, 3> kAxes{"d|X", "d|Y", "d|Z"};
        CurveNode node{saved};
        for (int axis = 0; axis < 3; ++axis) node.unkeyed[axis] = source.real(kAxes[axis], saved[axis]);
        scene_.file.limits.addNumbers(100 + count(source.children));
        for (const FbxObject::Link& link : source.children) {
            if (link.object->kind() != "AnimationCurve") continue;
            std::shared_ptr<const FbxCurve>& curve = curves_[link.object];
            if (!curve) curve = std::make_shared<const FbxCurve>(scene_, *link.object);
            if (!curve->times.empty())
                node.curves[(std::ranges::find(kAxes, link.property) - kAxes.begin()) % 3] = curve;
        }
        return node;
    }

    LayeredKeys readKeys(const FbxObject& source, int property, const Vec3& saved) {
        const AnimationLayer& layer = stack_->layers.back();
        const bool isFactor = property == FbxTransform::kScaling && layer.multipliesScales;
        LayeredKeys keys{
            count(stack_->layers) - 1, property,
            readCurveNode(source, layer.mode == AnimationLayer::kAdditive ? Vec3::Constant(isFactor ? 1 : 0) : saved)};
        for (const auto& curve : keys.node.curves) {
            if (!curve) continue;
            hasKeys_ = true;
            range_ = {std::min(range_.first, curve->times[0]), std::max(range_.second, curve->times.back())};
            take.keyRate = std::max(take.keyRate, bakedRate(curve->times));
        }
        return keys;
    }

    void readTarget(const FbxObject& source, const FbxObject& target, std::string_view property) {
        const auto placing =
            static_cast<int>(std::ranges::find(FbxTransform::kNames, property) - FbxTransform::kNames.begin());
        if (target.kind() == "Model" && placing < count(FbxTransform::kNames)) {
            KeyedModel& model =
                stack_->models.try_emplace(target.number, KeyedModel{FbxTransform(target)}).first->second;
            model.keys.push_back(readKeys(source, placing, model.saved.values[placing]));
        } else if (const int channel = keyedChannelOf(target, property); channel >= 0) {
            stack_->channels[channel].push_back(readKeys(
                source, -1, Vec3::Constant(source.real(fmt::format("d|{}", property), target.real(property, 0)))));
        } else if (target.kind() == "AnimationLayer" && property == "Weight") {
            stack_->layers.back().percent = readCurveNode(source, stack_->layers.back().percent.unkeyed);
        } else if (property == "Visibility" || property.starts_with("Geometric") || property.starts_with("Film") ||
                   property == "PreScale" || property == "PostScale" || property == "UpVector" ||
                   target.kind() == "Material" || target.kind() == "Texture") {
            for (const auto& curve : readCurveNode(source, Vec3::Zero()).curves)
                if (curve && curve->varies())
                    noteUnused(take.unused,
                               fmt::format("the keys of {} on \"{}\"", excerpt(property), excerpt(target.name)));
        }
    }

    void readLayer(const FbxObject& layer) {
        stack_->layers.push_back(
            {stack_->layers.empty() ? std::int64_t{AnimationLayer::kOverride} : layer.whole("BlendMode", 0),
             layer.whole("RotationAccumulationMode", 0) == 0,
             layer.whole("ScaleAccumulationMode", 0) == 0,
             {Vec3::Constant(layer.real("Weight", 100))}});
        for (const FbxObject* source : layer.childrenOf("AnimationCurveNode"))
            for (const FbxObject::Link& link : source->parents) readTarget(*source, *link.object, link.property);
    }

    FbxScene& scene_;
    std::shared_ptr<AnimationStack> stack_ = std::make_shared<AnimationStack>();
    std::map<const FbxObject*, std::shared_ptr<const FbxCurve>> curves_;
    std::pair<double, double> range_{1e300, -1e300};  ///< of the keys, until the stack's own is known [s]
    bool hasKeys_ = false;
};

}  // namespace

AssetTake readFbxTake(FbxScene& scene, const FbxObject& stack) { return StackReader(scene, stack).take; }

}  // namespace sinew

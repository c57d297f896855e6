/// The calls that a shot makes on a face, played out. The result depends on the time alone, so a scrub, a replay and a
/// bake agree exactly. Calls come in the order of their times; all times are in seconds from the shot's first frame.
#pragma once

#include "engine/content/face/speech.hpp"
#include "engine/scene/face_settings.hpp"

namespace sinew {

inline constexpr double kUsualBlink = 0.28;  ///< [s]

class Performance {
public:
    /// When a call takes effect.
    struct Span {
        double called;
        double start;  ///< later than `called` if it had to wait
        double eased;
        double end;            ///< of its apex or its speech
        bool dropped = false;  ///< a stop came while it was waiting
    };

    /// `held` counts towards the current weights when an emotion's variant is chosen. The rig has a shape of its own
    /// for the emotions that are `sculpted`.
    Performance(const FaceSettings& settings, double frameTime, UnitWeights held, const ControlSet& sculpted = {});

    /// Eases to the emotion's `variant`, from 1, or else to its nearest, and stays there. Later calls wait until it has
    /// held for `apex`.
    void showExpression(double now, const Emotion& emotion, double duration, double apex, double intensity,
                        int variant = 0);
    /// Eases to neutral from wherever the face is now, and drops the calls that are waiting.
    void stopExpression(double now, double duration);
    /// Eases into made-up speech, which goes on until it is stopped.
    void startSpeaking(double now, double duration);
    void stopSpeaking(double now, double duration);
    void blink(double now, double duration);

    /// With the blinks.
    [[nodiscard]] UnitWeights expressionAt(double time) const;
    [[nodiscard]] FacePose speechAt(double time) const;

    /// One for each call, in their order. Speech that is never stopped ends at infinity.
    [[nodiscard]] const std::vector<Span>& spans() const { return spans_; }
    /// The most that each unit is ever asked for.
    [[nodiscard]] UnitWeights peaks() const;

private:
    template <class Value>
    struct Ease {
        int call;
        Value from;
        Value to;
    };
    template <class Value>
    [[nodiscard]] Value valueAt(const std::vector<Ease<Value>>& eases, double time, const Value& atFirst) const;
    void easeSpeech(double now, double duration, float level);
    [[nodiscard]] float blinkAt(double time) const;

    FaceSettings settings_;
    double frameTime_;
    UnitWeights held_;
    ControlSet sculpted_;
    std::vector<Span> spans_;
    std::vector<Ease<UnitWeights>> expressions_;
    std::vector<Ease<float>> speech_;
    std::vector<int> blinks_;  ///< calls
    std::vector<Cue> words_;   ///< they repeat
};

}  // namespace sinew

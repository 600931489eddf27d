// [[wave]], [[emitter]], [[listener]] and [[lizard]].
#include "io/scenario/tables.hpp"

namespace throng {
namespace {

void declare_source(Fields& fields, Source& source, Source usual) {
    if (fields.reading() || source != usual) fields.optional("source", ChoiceField{source, kSourceNames});
}

void declare_wave(Fields& fields, Emission& wave) {
    fields.required("at", wave.at);
    declare_time(fields, wave.time);
    declare_source(fields, wave.source, Source::Placed);
}

void declare_emitter(Fields& fields, Emitter& emitter) {
    fields.required("at", emitter.at);
    fields.optional("frequency", emitter.frequency,
                    {.unit = "Hz", .min = 1e-6, .max = kHighestEmitterFrequency});
    declare_time(fields, emitter.start);
    declare_source(fields, emitter.source, Source::Emitter);
}

void declare_listener(Fields& fields, Listener& listener) {
    fields.optional("name", listener.name);
    fields.required("at", listener.at);
    if (listener.name.empty()) listener.name = std::to_string(fields.scenario().waves.listeners.size() + 1);
}

void declare_lizard(Fields& fields, PlaceLizard& lizard) {
    fields.required("at", lizard.at);
}

}  // namespace

void add_wave_tables(std::vector<Table>& tables) {
    tables.push_back(
        list_table("wave", [](auto& scenario) -> auto& { return scenario.waves.waves; }, declare_wave));
    tables.push_back(list_table(
        "emitter", [](auto& scenario) -> auto& { return scenario.waves.emitters; }, declare_emitter));
    tables.push_back(list_table(
        "listener", [](auto& scenario) -> auto& { return scenario.waves.listeners; }, declare_listener));
    tables.push_back(event_table<LizardCommand>("lizard", declare_lizard));
}

}  // namespace throng

#include "ui/interaction.hpp"

namespace libprobe::viewer {
namespace {

void show_export_dialog(Interaction& state, const Session& session) {
    bake::ExportRequest& request = state.export_request;
    if (request.folder.empty()) {
        request.folder = std::filesystem::path(session.sources().scene).replace_extension().concat("-lit");
        if (session.light().lightmap_layout) request.format = bake::ExportFormat::gltf;
    }
    state.dialog = {.kind = Dialog::Kind::export_bake, .path = path_text(request.folder)};
}

}  // namespace

Interaction::Interaction(const Staging& staging, const Options& options)
    : view(staging.view),
      home(view.camera),
      path(staging.path),
      walking(!options.walk.empty() && !options.character_at),
      orbiting(options.frame_level),
      tab(options.panel.value_or(Tab::view)),
      verify_points(options.verify_points) {}

void add_item(Interaction& state, Session& session, NewItem kind) {
    state.selected = place_item(session, kind, state.view);
    state.tab = Tab::place;
    session.end_gesture();
}

void select_item(Interaction& state, const Session& session, const std::string& path) {
    const std::vector<Item> items = items_of(session.settings());
    const auto found = std::ranges::find(items, path, &Item::path);
    if (found == items.end()) {
        throw bake::Error("--select: the settings have no " + path +
                          ". Give a list and an index, such as volumes/0, reflection_probes/0 or lights/0.");
    }
    state.selected = *found;
    state.tab = Tab::place;
}

void remove_selected(Interaction& state, Session& session) {
    if (const std::optional<Item> item = std::exchange(state.selected, std::nullopt))
        session.edit([&](JsonText& json) { json.remove(item->path()); });
    session.end_gesture();
}

void check_selection(Interaction& state, const Session& session) {
    if (state.selected && !session.file().json().has(state.selected->path())) state.selected.reset();
}

Shape shape_of(const Interaction& state, const Session& session, const Item& item) {
    return shape_of(session.settings(), item, state.view.camera.pivot());
}

void fly_to(Interaction& state, const Session& session, const Fault& fault) {
    state.fault = fault;
    if (!fault.place) return;
    state.destination = looking_at(*fault.place, *session.level(), state.view);
    state.orbiting = true;
}

void fly_to_next_fault(Interaction& state, const Session& session) {
    const std::vector<Fault>& faults = session.faults();
    state.tab = Tab::faults;
    if (faults.empty()) return;
    const auto last = state.fault ? std::ranges::find(faults, state.fault->text, &Fault::text) : faults.end();
    fly_to(state, session, last == faults.end() || last + 1 == faults.end() ? faults.front() : last[1]);
}

void set_slice_axis(View& view, int axis) {
    view.overlays.slice_axis = axis;
    if (axis >= 0) view.overlays.slice_at = view.character.position[axis];
}

void show_probes(View& view, Session& session, ProbeColors colors) {
    view.overlays.probes = colors;
    const bool is_unknown = session.baked() && !session.baked()->knows_quantization_error();
    if (colors == ProbeColors::quantization_error && is_unknown && !session.has_job()) session.measure_quantization();
    if (colors != ProbeColors::quantization_error && session.is_measuring()) session.cancel();
}

void ask_to_open(Interaction& state, const Session& session) {
    state.dialog = {.kind = Dialog::Kind::open,
                    .path = path_text(absolute(session.sources().scene).parent_path() / "")};
}

void open_files(Interaction& state, Session& session, std::vector<std::filesystem::path> files) {
    state.dialog = {Dialog::Kind::unsaved, Dialog::Sequel::open, std::move(files)};
    if (!session.has_unsaved_work()) carry_on(state, session);
}

void save_work(Interaction& state, Session& session, bool ask_where) {
    const bool is_new = !session.file().is_on_disk() || (session.has_unsaved_bake() && session.sources().baked.empty());
    Dialog& dialog = state.dialog;
    if (ask_where || is_new) {
        dialog.kind = Dialog::Kind::save;
        dialog.path = path_text(session.file().path());
        dialog.baked_path = path_text(session.baked_path());
    } else if (session.save(std::filesystem::path(session.file().path()), session.baked_path())) {
        carry_on(state, session);
    } else {
        dialog = {};
    }
}

void ask_to_export(Interaction& state, Session& session) {
    if (session.has_job()) return session.tell("Wait for the job that runs, or cancel it, before you export.");
    if (!session.baked()) return session.tell("Bake before you export.");
    // An exporter reads the settings from their file.
    state.dialog = {.sequel = Dialog::Sequel::export_bake};
    if (session.has_unsaved_work()) return save_work(state, session);
    carry_on(state, session);
}

void ask_to_quit(Interaction& state, const Session& session) {
    state.quit = !session.has_unsaved_work();
    if (!state.quit) state.dialog = {Dialog::Kind::unsaved, Dialog::Sequel::quit};
}

void carry_on(Interaction& state, Session& session) {
    const Dialog dialog = std::exchange(state.dialog, {});
    if (dialog.sequel == Dialog::Sequel::quit) state.quit = true;
    if (dialog.sequel == Dialog::Sequel::open) session.open(dialog.files);
    if (dialog.sequel == Dialog::Sequel::export_bake) show_export_dialog(state, session);
}

}  // namespace libprobe::viewer

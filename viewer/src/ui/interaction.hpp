#pragma once

#include "edit/gizmo.hpp"
#include "edit/placing.hpp"
#include "staging.hpp"

namespace libprobe::viewer {

/// A question that must be answered before anything else is done.
struct Dialog {
    enum class Kind { none, open, sky_image, save, unsaved, export_bake };
    /// What waits for the work to be saved, or to be given up.
    enum class Sequel { none, quit, open, export_bake };

    Kind kind = Kind::none;
    Sequel sequel = Sequel::none;
    std::vector<std::filesystem::path> files;  ///< For Sequel::open.
    std::string sky;                           ///< For Kind::sky_image: the path of that sky in the settings.
    std::string path, baked_path;              ///< As they are typed.
    int key = 0;                               ///< Pressed since the last frame.
};

/// The names of what was under the cursor.
struct PickedNode {
    std::string node, material;
};

/// What the keys, the mouse and the panel act on.
struct Interaction {
    Interaction(const Staging& staging, const Options& options);

    View view;
    Camera home;
    std::optional<Camera> destination;  ///< That the camera is flying to.
    std::vector<Vector3> path;
    float walked = 0;  ///< Metres along the path.
    bool walking = false, orbiting = false;
    bool show_help = false, show_panel = true, quit = false;

    Tab tab;
    std::optional<Item> selected;
    std::optional<PickedNode> node;
    std::optional<Handle> handle;  ///< Of that item: the one that is held, or under the cursor.
    std::optional<Fault> fault;    ///< That was last flown to.
    std::uint32_t verify_points;
    Dialog dialog;
    bake::ExportRequest export_request;
};

// What both a key and a button can do.

void add_item(Interaction& state, Session& session, NewItem kind);
/// By its path in the settings. Throws bake::Error.
void select_item(Interaction& state, const Session& session, const std::string& path);
void remove_selected(Interaction& state, Session& session);
/// Clears a selection that an undo or a reload has taken away.
void check_selection(Interaction& state, const Session& session);
[[nodiscard]] Shape shape_of(const Interaction& state, const Session& session, const Item& item);

void fly_to(Interaction& state, const Session& session, const Fault& fault);
void fly_to_next_fault(Interaction& state, const Session& session);
/// Moves the slice to the character along another axis, or turns it off with -1.
void set_slice_axis(View& view, int axis);
/// Has the error measured, if it is asked for and not known.
void show_probes(View& view, Session& session, ProbeColors colors);

// Each of these asks what it has to.

void ask_to_open(Interaction& state, const Session& session);
void open_files(Interaction& state, Session& session, std::vector<std::filesystem::path> files);
void save_work(Interaction& state, Session& session, bool ask_where = false);
void ask_to_export(Interaction& state, Session& session);
void ask_to_quit(Interaction& state, const Session& session);
/// Closes the dialog, and does what was waiting for it.
void carry_on(Interaction& state, Session& session);

}  // namespace libprobe::viewer

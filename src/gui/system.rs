//! Where the window must differ between systems.

use egui::os::OperatingSystem;
use egui::{Context, Key, KeyboardShortcut, Modifiers};

/// On macOS, the Quit in winit's menu takes Cmd+Q and ends the program unasked. With no menu, the key comes to us.
pub fn options() -> eframe::NativeOptions {
    eframe::NativeOptions {
        #[cfg(target_os = "macos")]
        event_loop_builder: Some(Box::new(|builder| {
            winit::platform::macos::EventLoopBuilderExtMacOS::with_default_menu(builder, false);
        })),
        ..Default::default()
    }
}

/// The key that a Mac marks Delete is Backspace.
pub fn second_delete_key(ctx: &Context) -> Option<KeyboardShortcut> {
    (ctx.os() == OperatingSystem::Mac).then_some(KeyboardShortcut::new(Modifiers::NONE, Key::Backspace))
}

/// Text that names keys, as this system's keyboard marks them.
pub fn with_own_keys(ctx: &Context, text: &str) -> String {
    if ctx.os() == OperatingSystem::Mac { text.replace("Ctrl", "Cmd") } else { text.to_owned() }
}

/// For a failure with neither a window nor a console to appear in.
#[cfg(windows)]
pub fn alert(text: &str) {
    rfd::MessageDialog::new().set_level(rfd::MessageLevel::Error).set_title("Wavewright").set_description(text).show();
}

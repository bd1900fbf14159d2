import os
import pty
import select
import shutil
import subprocess

import pytest

from tests.support import wait_until


@pytest.mark.parametrize(
    ("line", "offered"),
    [
        ("forest sta", ["start", "status"]),
        ("forest --url http://x --json pla", ["plan", "plant", "play", "player"]),
        ("forest rob", ["robar"]),
        ("forest robar ", ["descartar", "hasta", "riesgo", "seguro"]),
        ("forest apagar ma", ["maximo"]),
        ("forest draw until sun 8 or wa", ["water"]),
        ('forest play "draw safe; stop o', ["draw safe; stop over"]),
        ("forest play 'attract wolf or frag", ["attract wolf or fragment"]),
        ("forest plant sun2 b", ["b1", "b2", "b3"]),
        ("forest new bot --rules ", ["house", "printed"]),
        ("forest new ana bot:", ["bot:easy", "bot:expert", "bot:hard", "bot:medium"]),
        ("forest invite bot:m", ["bot:medium"]),
        ("forest sim --bots greedy,e", ["greedy,easy", "greedy,expert"]),
        ("forest rev", ["review"]),
        ("forest review ", []),
        ("forest wait --a", ["--any"]),
        ("forest lob", ["lobby"]),
        ("forest season l", ["leave", "list"]),
        ("forest season new ana --table-size ", ["2", "3", "4"]),
        ("forest script o", ["off", "on"]),
        ("forest say dr", []),
        ("forest verify ", []),
        ("forest nosuch ", []),
    ],
)
def test_commands_flags_and_orders_are_completed_without_the_server(forest, scripted, line, offered):
    found = forest.ok("__complete", line).splitlines()
    assert found == offered
    assert scripted.requests == []


@pytest.mark.parametrize(
    ("shell", "set_up"),
    [
        ("bash --norc", 'eval "$(forest completion bash)"'),
        ("zsh -f", 'autoload compinit; compinit -uD; eval "$(forest completion zsh)"'),
        ("fish --no-config", "forest completion fish | source"),
    ],
    ids=["bash", "zsh", "fish"],
)
def test_tab_completes_an_order_inside_quotes_and_a_level_in_a_real_shell(forest, scripted, tmp_path, shell, set_up):
    if not shutil.which(shell.split()[0]):
        pytest.skip("That shell is not installed.")
    keyboard, device = pty.openpty()
    env = forest.env | {"HOME": str(tmp_path), "TERM": "xterm"}
    command = [*shell.split(), "-i"]
    with subprocess.Popen(command, env=env, preexec_fn=lambda: os.login_tty(device)) as child:

        def sent():
            while select.select([keyboard], [], [], 0)[0]:
                os.read(keyboard, 65536)
            return scripted.requests

        try:
            os.write(keyboard, f"{set_up}; forest export --json\n".encode())
            wait_until(sent)
            os.write(keyboard, b'forest play --json "draw safe; stop o\t\n')
            wait_until(lambda: sent()[1:])
            os.write(keyboard, b"forest new --json bot:m\t\n")
            wait_until(lambda: sent()[2:])
        finally:
            child.kill()
            os.close(keyboard)
            os.close(device)
    assert scripted.requests[1].body == {"orders": "draw safe; stop over"}
    assert scripted.requests[2].body["players"] == ["bot:medium"]

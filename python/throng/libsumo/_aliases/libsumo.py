"""What a child process finds under this name."""

from throng.libsumo._replacing import replace_modules

replace_modules()

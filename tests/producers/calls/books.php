<?php
function checksum($length) {
    return crc32(str_repeat("x", $length));
}

function close_books() {
    return checksum(1000) + checksum(50000);
}

close_books();

; Fill a buffer, wait for retrace, copy 64000 bytes: FRAMES times, after a key press, between making the
; files BEGUN and DONE.
        org 100h
        mov ax, 13h
        int 10h
        xor ax, ax
        int 16h
        mov dx, begun
        call create
        mov ax, cs
        add ax, 1000h
        mov ds, ax
        mov bp, FRAMES
frame:  push ds
        pop es
        xor di, di
        mov eax, ebp
        mov cx, 16000
        rep stosd
        mov dx, 3DAh
inside: in al, dx
        test al, 8
        jnz inside
before: in al, dx
        test al, 8
        jz before
        push 0A000h
        pop es
        xor si, si
        xor di, di
        mov cx, 16000
        rep movsd
        dec bp
        jnz frame
        push cs
        pop ds
        mov dx, done
create: mov ah, 3Ch
        xor cx, cx
        int 21h
        ret
begun:  db "BEGUN", 0
done:   db "DONE", 0

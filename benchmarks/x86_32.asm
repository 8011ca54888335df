; A texture mapper in 32-bit protected mode, with the call, the stack and the copy to the screen that a compiler's
; code has. -DPAGING turns paging on, and -DX87 works out each row's steps on the FPU. It draws -DFRAMES=n screens
; between making the files BEGUN and DONE.
        org 100h
TEXTURE equ 40000h
BACK    equ 50000h
TABLES  equ 60000h
        mov ax, 13h
        int 10h
        mov dx, begun
        call make
        mov [back+2], cs
        mov eax, cs
        shl eax, 4
        add [table_register+2], eax
        or [table+8+2], eax             ; both code segments and the stack begin where this one does
        or [table+24+2], eax
        or [table+32+2], eax
        cli
        lgdt [table_register]
        mov eax, cr0
        inc ax
        mov cr0, eax
        jmp 8:wide

        bits 32
wide:   mov ax, 16
        mov ds, ax
        mov es, ax
        mov ax, 32
        mov ss, ax
        movzx esp, sp
%ifdef PAGING
        mov edi, TABLES
        mov dword [edi], TABLES + 1003h
        mov cr3, edi
        add edi, 1000h
        mov eax, 3
.page:  stosd
        add eax, 1000h
        cmp eax, 100000h
        jb .page
        mov eax, cr0
        bts eax, 31
        mov cr0, eax
%endif
        fninit
screen: mov edi, BACK
.row:   push dword [ss:left]
        call span
        add esp, 4
        cmp edi, BACK + 64000
        jb .row
        mov esi, BACK
        mov edi, 0A0000h
        mov ecx, 16000
        rep movsd
        dec dword [ss:left]
        jnz screen
        jmp 24:narrow

span:   push ebp                        ; 12 instructions a pixel, or 19 with the FPU
        mov ebp, esp
        sub esp, 8
        mov esi, [ebp+8]
        imul edx, edi, 77
        mov ecx, 320
.pixel:
%ifdef X87
        mov [ebp-4], ecx
        fild dword [ebp-4]
        fmul dword [ss:scale]
        fadd dword [ss:scale]
        fdivr dword [ss:depth]
        fistp dword [ebp-4]
        add esi, [ebp-4]
%endif
        mov eax, edx
        shr eax, 8
        and eax, 0FF00h
        mov ebx, esi
        shr ebx, 16
        mov al, bl
        movzx eax, byte [TEXTURE+eax]
        mov [edi+ecx-1], al
        add esi, [ebp+8]
        add edx, 12345
        dec ecx
        jnz .pixel
        add edi, 320
        leave
        ret

        bits 16
narrow: mov ax, 40
        mov ss, ax
        mov eax, cr0
        and eax, 7FFFFFFEh
        mov cr0, eax
        jmp far [cs:back]
real:   mov ax, cs
        mov ss, ax
        mov ds, ax
        sti
        mov dx, done
make:   mov ah, 3Ch
        xor cx, cx
        int 21h
        ret

back:   dw real, 0
table:  dq 0, 00409A000000FFFFh, 00CF92000000FFFFh, 00009A000000FFFFh, 004092000000FFFFh, 000092000000FFFFh
table_register:
        dw 47
        dd table
left:   dd FRAMES
scale:  dd 0.01
depth:  dd 1000.0
begun:  db "BEGUN", 0
done:   db "DONE", 0

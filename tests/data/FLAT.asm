; A 32-bit program with paging and no extender. It draws a dot in a buffer at linear 400000h, which is physical
; 200000h, and copies the buffer's first row to the screen at each retrace. The dot moves right by one each time.
; nasm FLAT.asm -o FLAT.COM
        org 100h
TABLES  equ 60000h
BUFFER  equ 400000h
        mov ax, 13h
        int 10h
        mov ax, 2401h
        int 15h
        mov ebp, cs
        shl ebp, 4
        add [table_register+2], ebp
        or [table+8+2], ebp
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
        mov ss, ax
        mov esp, 300000h
        mov dword [TABLES], TABLES + 1003h
        mov dword [TABLES+4], TABLES + 2003h
        mov dword [TABLES+2000h], 200003h
        mov edi, TABLES + 1000h
        mov eax, 3
.page:  stosd
        add eax, 1000h
        cmp eax, BUFFER
        jb .page
        mov eax, TABLES
        mov cr3, eax
        mov eax, cr0
        bts eax, 31
        mov cr0, eax
        xor ebx, ebx
        jmp frame

        times 100h-($-$$) nop
frame:  call dot                ; at 200h
        mov dx, 3DAh
.late:  in al, dx
        test al, 8
        jnz .late
.early: in al, dx
        test al, 8
        jz .early
        mov esi, BUFFER
        mov edi, 0A0000h
        mov ecx, 80
        rep movsd
        inc bl
        jmp frame

        times 140h-($-$$) nop
dot:    mov byte [BUFFER+ebx], 15       ; at 240h
        ret

table:  dq 0, 00409A000000FFFFh, 00CF92000000FFFFh
table_register:
        dw 23
        dd table

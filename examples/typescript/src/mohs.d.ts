/// <reference types="@mohs/types" />
